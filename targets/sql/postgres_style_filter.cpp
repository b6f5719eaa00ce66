#include "targets/sql/postgres_style_filter.h"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <string>

namespace emifuzz::targets::sql {
namespace {

/// Returns 0 unless `text` begins with a comment. Block comments nest.
std::size_t length_of_comment(std::string_view text) {
  if (text.starts_with("--")) return std::min(text.find_first_of("\r\n"), text.size());
  if (!text.starts_with("/*")) return 0;
  std::size_t length = 2;
  for (int depth = 1; depth > 0 && length < text.size();) {
    const std::string_view pair = text.substr(length, 2);
    const int change = static_cast<int>(pair == "/*") - static_cast<int>(pair == "*/");
    depth += change;
    length += change == 0 ? 1 : 2;
  }
  return length;
}

/// Consumes `text` up to the end of its next word outside comments, and returns that word in capitals.
std::string take_word(std::string_view& text) {
  const auto is_at_letter = [&] { return std::isalpha(static_cast<unsigned char>(text.front())) != 0; };
  while (!text.empty() && !is_at_letter())
    text.remove_prefix(std::max<std::size_t>(length_of_comment(text), 1));
  std::string word;
  for (; !text.empty() && is_at_letter(); text.remove_prefix(1))
    word += static_cast<char>(std::toupper(text.front()));
  return word;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// These two settings only look as if they named files.
bool names_harmless_setting(std::string_view rest) {
  std::string name = take_word(rest);
  if (is_one_of(name, {"SESSION", "LOCAL"})) name = take_word(rest);
  return is_one_of(name + "_" + take_word(rest), {"SEARCH_PATH", "EXPLAIN_OUTPUT"});
}

bool stays_inside(std::string_view statement, Code code) {
  const std::string verb = take_word(statement);
  if (is_one_of(verb, {"CREATE", "ALTER", "DROP"})) {
    std::string object = take_word(statement);
    while (is_one_of(object, {"OR", "REPLACE", "TEMP", "TEMPORARY", "GLOBAL", "LOCAL", "UNLOGGED", "UNIQUE",
                              "MATERIALIZED", "RECURSIVE", "CONSTRAINT"}))
      object = take_word(statement);
    if (is_one_of(object, {"FUNCTION", "MACRO", "PROCEDURE", "EXTENSION", "TRIGGER"}))
      return code == Code::allowed;
    return is_one_of(object, {"TABLE", "VIEW", "INDEX", "STATISTICS", "SEQUENCE", "SCHEMA", "TYPE", "DOMAIN",
                              "COLLATION", "AGGREGATE", "OPERATOR", "RULE", "POLICY", "TEXT"});
  }
  if (is_one_of(verb, {"SET", "RESET", "PRAGMA"})) {
    if (names_harmless_setting(statement)) return true;
    for (std::string word = take_word(statement); !word.empty(); word = take_word(statement))
      if (is_one_of(word, {"ROLE", "AUTHORIZATION", "DIRECTORY", "DIRECTORIES", "PATH", "PATHS", "OUTPUT",
                           "LOGGING", "IMPORT"}))
        return false;
    return true;
  }
  if (verb == "PREPARE") return take_word(statement) != "TRANSACTION";
  if (is_one_of(verb, {"COMMIT", "ROLLBACK"})) return take_word(statement) != "PREPARED";
  if (verb == "ATTACH") return statement.starts_with(" ':memory:'");
  if (is_one_of(verb, {"DO", "CALL"})) return code == Code::allowed;
  return is_one_of(verb, {"",           "SELECT",    "WITH",      "VALUES",  "TABLE",     "FROM",   "PIVOT",
                          "UNPIVOT",    "DESCRIBE",  "SUMMARIZE", "SHOW",    "EXPLAIN",   "INSERT", "UPDATE",
                          "DELETE",     "MERGE",     "TRUNCATE",  "REFRESH", "ANALYZE",   "VACUUM", "CLUSTER",
                          "CHECKPOINT", "COMMENT",   "USE",       "DETACH",  "BEGIN",     "START",  "END",
                          "ABORT",      "SAVEPOINT", "RELEASE",   "EXECUTE", "DEALLOCATE"});
}

}  // namespace

std::optional<Result> postgres_style_refusal(std::string_view statement, Code code) {
  if (stays_inside(statement, code)) return std::nullopt;
  if (stays_inside(statement, Code::allowed))
    return Result{
        Status::rejected,
        "emifuzz runs functions, triggers and extensions only on a private server, not under --dsn"};
  if (take_word(statement) == "COPY")
    return Result{Status::rejected, "emifuzz runs COPY only FROM stdin and without options"};
  return Result{Status::rejected, "emifuzz runs no statement about files, roles or the server"};
}

}  // namespace emifuzz::targets::sql
