#include "targets/mysql/statement_filter.h"

#include <algorithm>
#include <vector>

#include <llvm/ADT/StringExtras.h>

namespace emifuzz::targets::mysql {
namespace {

/// A word is in lower case, and what was quoted is without its quotes.
struct Word {
  std::string text;
  char quote = 0;

  [[nodiscard]] bool is_any(std::initializer_list<std::string_view> words) const {
    return quote == 0 && std::ranges::count(words, text) > 0;
  }
};

Word take_quoted(llvm::StringRef& text, bool has_escapes) {
  Word word{"", text.front()};
  for (text = text.drop_front(); !text.empty(); text = text.drop_front()) {
    const bool is_pair = text.size() > 1 && ((text[0] == word.quote && text[1] == word.quote) ||
                                             (text[0] == '\\' && has_escapes && word.quote != '`'));
    if (!is_pair && text.consume_front({&word.quote, 1})) break;
    // In a statement that is to be prepared, an escaped line break still separates words.
    word.text +=
        is_pair && text[0] == '\\' && llvm::isAlpha(text[1]) ? '\n' : llvm::toLower(text[is_pair ? 1 : 0]);
    if (is_pair) text = text.drop_front();
  }
  return word;
}

/// The server runs the text of a comment that starts with `/*!` or `/*M!`, so that counts too.
std::vector<Word> words_in(llvm::StringRef text, bool has_escapes) {
  const auto is_in_word = [](char letter) {
    return llvm::isAlnum(letter) || letter == '_' || letter == '$' || !llvm::isASCII(letter);
  };
  std::vector<Word> words;
  for (bool is_in_comment = false; !(text = text.ltrim()).empty();) {
    if (text.consume_front("/*!") || text.consume_front("/*M!")) {
      text = text.drop_while(llvm::isDigit);
      is_in_comment = true;
    } else if (is_in_comment && text.consume_front("*/")) {
      is_in_comment = false;
    } else if (text.consume_front("/*")) {
      text = text.split("*/").second;
    } else if (text.starts_with("#") ||
               (text.starts_with("--") && (text.size() == 2 || static_cast<unsigned char>(text[2]) <= ' '))) {
      text = text.split('\n').second;
    } else if (llvm::is_contained({'\'', '"', '`'}, text.front())) {
      words.push_back(take_quoted(text, has_escapes));
    } else {
      const llvm::StringRef word = is_in_word(text.front()) ? text.take_while(is_in_word) : text.take_front();
      words.push_back({word.lower()});
      text = text.drop_front(word.size());
    }
  }
  return words;
}

constexpr std::string_view kBeyondDatabase =
    "emifuzz runs no statement about files, accounts, other databases or the server";

/// Returns nothing if the statement may run.
std::string_view why_refused(std::string_view statement, const Surroundings& surroundings) {
  const std::vector<Word> words = words_in(statement, surroundings.has_backslash_escapes);
  const auto at = [&](std::size_t place) { return place < words.size() ? words[place] : Word(); };
  const auto has = [&](std::initializer_list<std::string_view> some) {
    return std::ranges::any_of(words, [&](const Word& word) { return word.is_any(some); });
  };
  for (std::size_t place = 0; place + 1 < words.size(); ++place) {
    const Word& word = words[place];
    const Word& next = words[place + 1];
    if ((next.is_any({"."}) && surroundings.other_databases.contains(word.text)) ||
        (word.is_any({"into"}) && next.is_any({"outfile", "dumpfile"})) ||
        (word.is_any({"load_file"}) && next.is_any({"("})) ||
        (word.is_any({"data", "index"}) && next.is_any({"directory"})))
      return kBeyondDatabase;
    // Other storage engines reach files and other servers.
    if (word.is_any({"engine"}) &&
        llvm::is_contained<std::string_view>({"connect", "federated", "spider", "sphinx", "s3"},
                                             at(place + (next.is_any({"="}) ? 2 : 1)).text))
      return kBeyondDatabase;
  }
  const Word verb = at(0);
  const auto if_private = [&] {
    return surroundings.is_private
               ? ""
               : "emifuzz runs functions, procedures and triggers only on a private server, not under --dsn";
  };
  if (verb.is_any({"create", "alter", "drop", "rename"})) {
    std::size_t place = 1;
    while (at(place).is_any({"or", "replace", "temporary", "unique", "fulltext", "spatial", "ignore",
                             "algorithm", "=", "undefined", "merge", "temptable", "sql", "security",
                             "invoker"}) ||
           (at(place).is_any({"definer"}) && at(place - 1).is_any({"security"})))
      ++place;
    if (at(place).is_any({"function", "procedure", "trigger"})) return if_private();
    return at(place).is_any({"table", "tables", "view", "index", "sequence"}) ? "" : kBeyondDatabase;
  }
  if (verb.is_any({"call"})) return if_private();
  if (verb.is_any({"set"}))
    return has({"global", "persist", "persist_only", "password", "role", "statement", "resource",
                "sql_log_bin"})
               ? kBeyondDatabase
               : "";
  if (verb.is_any({"prepare"})) {
    if (words.size() != 4 || words[3].quote != '\'')
      return surroundings.is_private ? "" : "under --dsn, emifuzz prepares only a string that it can read";
    return why_refused(words[3].text, surroundings);
  }
  if (verb.is_any({"execute", "start", "begin"}))
    return at(1).is_any({"", "transaction", "work"}) ||
                   (verb.is_any({"execute"}) && !at(1).is_any({"immediate"}))
               ? ""
               : kBeyondDatabase;
  return verb.is_any({"",         "(",        "select",   "with",      "values",   "table",
                      "explain",  "describe", "desc",     "show",      "insert",   "replace",
                      "update",   "delete",   "truncate", "analyze",   "optimize", "check",
                      "checksum", "commit",   "rollback", "savepoint", "release",  "deallocate"})
             ? ""
             : kBeyondDatabase;
}

}  // namespace

std::optional<sql::Result> refusal_of(std::string_view statement, const Surroundings& surroundings) {
  // Most statements are queries, which the rights on a private server confine well enough.
  if (surroundings.is_private && statement.starts_with("SELECT ")) return std::nullopt;
  const std::string_view cause = why_refused(statement, surroundings);
  if (cause.empty()) return std::nullopt;
  return sql::Result{sql::Status::rejected, std::string(cause)};
}

}  // namespace emifuzz::targets::mysql
