#include "targets/sql/fence.h"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <string>

namespace emifuzz::targets::sql {
namespace {

/// Removes the next word from `text`, with all that is no letter before it, and gives it in capitals.
std::string take_word(std::string_view& text) {
  std::string word;
  for (; !text.empty(); text.remove_prefix(1)) {
    const auto letter = static_cast<unsigned char>(text.front());
    if (std::isalpha(letter) != 0) {
      word += static_cast<char>(std::toupper(letter));
    } else if (!word.empty()) {
      break;
    }
  }
  return word;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool stays_inside(std::string_view statement) {
  const std::string verb = take_word(statement);
  if (is_one_of(verb, {"CREATE", "ALTER", "DROP"})) {
    std::string object = take_word(statement);
    while (is_one_of(object, {"OR", "REPLACE", "TEMP", "TEMPORARY", "UNLOGGED", "UNIQUE"}))
      object = take_word(statement);
    return is_one_of(object, {"TABLE", "VIEW", "INDEX", "STATISTICS"});
  }
  if (is_one_of(verb, {"SET", "RESET", "PRAGMA"})) {
    for (std::string word = take_word(statement); !word.empty(); word = take_word(statement))
      if (is_one_of(word, {"ROLE", "AUTHORIZATION", "DIRECTORY", "PATH", "OUTPUT", "LOGGING", "IMPORT"}))
        return false;
    return true;
  }
  if (verb == "PREPARE") return take_word(statement) != "TRANSACTION";
  return is_one_of(verb, {"",       "SELECT", "WITH",     "VALUES",    "TABLE",    "FROM",    "EXPLAIN",
                          "INSERT", "UPDATE", "DELETE",   "MERGE",     "TRUNCATE", "ANALYZE", "VACUUM",
                          "BEGIN",  "COMMIT", "ROLLBACK", "SAVEPOINT", "RELEASE",  "EXECUTE", "DEALLOCATE"});
}

}  // namespace

std::optional<Result> refusal_of(std::string_view statement) {
  if (statement.starts_with('.')) return Result{Status::rejected, "not a command that emifuzz knows"};
  if (stays_inside(statement)) return std::nullopt;
  return Result{Status::rejected,
                "emifuzz runs only statements about tables, views, indexes and the planner"};
}

}  // namespace emifuzz::targets::sql
