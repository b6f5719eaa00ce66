#include "oracles/sql/engines/traits.h"

#include <algorithm>

#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/parser.h"
#include "oracles/sql/diagnose/blame.h"

namespace emifuzz::oracles::sql {
namespace {

/// Says whether a catalog that has read this statement knows what it did to the schema and to queries.
bool is_understood(const std::string& statement, const m::Language& language) {
  const m::Node tree = m::parse_statement(statement, language.syntax).tree;
  if (tree.is(m::Kind::command)) return !tree.text.starts_with("DROP");
  if (!tree.is(m::Kind::raw)) return true;
  const m::Token verb = m::Lexer(statement, language.syntax).next();
  if (verb.is("SET") || verb.is("PRAGMA")) {
    const std::string setting = m::lower(statement);
    return std::ranges::none_of(language.unmodelled_settings,
                                [&](std::string_view word) { return m::mentions(setting, word); });
  }
  return verb.is("INSERT") || verb.is("UPDATE") || verb.is("DELETE") || verb.is("ANALYZE") ||
         verb.is("VACUUM") || verb.is("PREPARE") || verb.is("BEGIN") || verb.is("COMMIT");
}

}  // namespace

m::Catalog Inspector::catalog(Database& database, std::span<const std::string> preparation,
                              std::span<const std::string> /*undo*/) const {
  m::Catalog catalog(database.language());
  for (const std::string& statement : concatenate({database.set_up(), preparation}))
    if (const m::Token verb = m::Lexer(statement, database.syntax()).next();
        verb.is("CREATE") || verb.is("ALTER"))
      catalog.learn(m::parse_statement(statement, database.syntax()).tree);
  return catalog;
}

bool Inspector::catalog_is_mistaken(Database& database) const {
  return !std::ranges::all_of(
      database.set_up(), [&](const std::string& each) { return is_understood(each, database.language()); });
}

std::string Inspector::quick_blame(const Script& script, Database& database) const {
  return holds_with(script, database.language().optimizer_off, database) ? "optimiser" : "-";
}

/// The last switch that the failure needs gets the blame. Earlier stages mostly just bring the query into
/// shape.
std::string Inspector::blamed_optimization(const Script& script, Database& database,
                                           const m::Dialect& dialect) const {
  const auto& switches = dialect.switches();
  const auto last = std::find_if(switches.rbegin(), switches.rend(),
                                 [&](const auto& each) { return holds_with(script, {each.set}, database); });
  return last == switches.rend() ? "" : last->name;
}

}  // namespace emifuzz::oracles::sql
