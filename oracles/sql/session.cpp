#include "oracles/sql/session.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>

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
  // MySQL's optimizer_switch holds many flags, of which a statement may set only one.
  if (const std::string_view value = words.back().text; value.starts_with('\'') && m::mentions(value, "="))
    name += value.substr(0, value.find('='));
  return words[0].is("PRAGMA") && name.starts_with("disable_") ? "en" + name.substr(3) : name;
}

/// Spells `SELECT set_config('a', 'b', false)` as the SET that does the same.
std::optional<std::string> as_set(const std::string& statement, const m::Syntax& syntax) {
  if (!m::Lexer(statement, syntax).next().is("SELECT")) return std::nullopt;
  const std::vector<m::Token> words = m::tokens_of(statement, syntax);
  const auto call = std::ranges::find_if(words, [](const m::Token& word) { return word.is("set_config"); });
  if (words.end() - call < 8 || call[2].kind != m::TokenKind::string ||
      call[4].kind != m::TokenKind::string || !call[6].is("false"))
    return std::nullopt;
  // SET would take a list in a string for one name, so a list is left to the set-up alone.
  const std::string name = call[2].unquoted();
  const bool is_one_word = m::tokens_of(name, syntax).size() == 1;
  if (!is_one_word || m::same_name(name, "search_path")) return std::nullopt;
  return fmt::format("SET {} = {}", name, call[4].text);
}

}  // namespace

bool controls_transaction(const std::string& statement, const m::Syntax& syntax) {
  m::Lexer lexer(statement, syntax);
  const m::Token verb = lexer.next();
  return verb.is_any({"BEGIN", "START", "COMMIT", "END", "ROLLBACK", "ABORT", "SAVEPOINT", "RELEASE"}) ||
         (verb.is("SET") && lexer.next().is("TRANSACTION"));
}

void Session::follow(const std::string& statement, const m::Syntax& syntax, bool settings_roll_back) {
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
    if (settings_roll_back && verb.is_any({"ROLLBACK", "ABORT"})) settings = settings_at_begin;
    std::erase_if(settings, [&](const std::string& setting) {
      return m::tokens_of(setting, syntax).at(1).is("LOCAL");
    });
  }
  if (const std::optional<std::string> set = as_set(statement, syntax))
    return follow(*set, syntax, settings_roll_back);
  if (!m::is_setting_statement(statement, syntax)) return;
  const std::string name = name_of_setting(statement, syntax);
  std::erase_if(settings, [&](const std::string& setting) {
    return name == "all" || name_of_setting(setting, syntax) == name;
  });
  // A variable of the user's is no setting.
  if (!verb.is("RESET") && !name.empty() && (!name.starts_with('@') || name.starts_with("@@")))
    settings.push_back(statement);
}

}  // namespace emifuzz::oracles::sql
