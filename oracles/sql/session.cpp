#include "oracles/sql/session.h"

#include <algorithm>
#include <utility>

#include "mutators/sql/scripts/statements.h"
#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/tree.h"

namespace emifuzz::oracles::sql {
namespace {

namespace m = mutators::sql;

/// PRAGMA enable_x and PRAGMA disable_x are about one setting.
std::string name_of_setting(const std::string& statement, const m::Syntax& syntax) {
  const std::vector<m::Token> words = m::tokens_of(statement, syntax);
  const std::size_t place =
      words.size() > 2 && words[1].is_any({"SESSION", "LOCAL", "GLOBAL", "VARIABLE"}) ? 2 : 1;
  std::string name = place < words.size() ? m::lower(words[place].unquoted()) : "";
  return words[0].is("PRAGMA") && name.starts_with("disable_") ? "en" + name.substr(3) : name;
}

}  // namespace

bool controls_transaction(const std::string& statement, const m::Syntax& syntax) {
  m::Lexer lexer(statement, syntax);
  const m::Token verb = lexer.next();
  return verb.is_any({"BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT", "SAVEPOINT", "RELEASE"}) ||
         (verb.is("SET") && lexer.next().is("TRANSACTION"));
}

void Session::follow(const std::string& statement, const m::Syntax& syntax) {
  const m::Token verb = m::Lexer(statement, syntax).next();
  if (verb.is_any({"BEGIN", "START"}) && !std::exchange(is_in_transaction, true))
    settings_at_begin = settings;
  if (verb.is_any({"COMMIT", "END", "ROLLBACK", "ABORT"})) {
    const std::vector<m::Token> words = m::tokens_of(statement, syntax);
    const auto has = [&](std::string_view word) {
      return std::ranges::any_of(words, [&](const m::Token& each) { return each.is(word); });
    };
    if (has("TO") || !is_in_transaction) return;
    is_in_transaction = has("CHAIN") && !has("NO");
    if (verb.is_any({"ROLLBACK", "ABORT"})) settings = settings_at_begin;
    std::erase_if(settings, [&](const std::string& setting) {
      return m::tokens_of(setting, syntax).at(1).is("LOCAL");
    });
  }
  if (!m::is_setting_statement(statement, syntax)) return;
  const std::string name = name_of_setting(statement, syntax);
  std::erase_if(settings, [&](const std::string& setting) {
    return name == "all" || name_of_setting(setting, syntax) == name;
  });
  if (!verb.is("RESET") && !name.empty()) settings.push_back(statement);
}

}  // namespace emifuzz::oracles::sql
