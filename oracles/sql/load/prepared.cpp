#include "oracles/sql/load/prepared.h"

#include <algorithm>
#include <array>
#include <ranges>

#include <fmt/format.h>

#include "mutators/sql/scripts/statements.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::oracles::sql {
namespace {

/// Returns the arguments as SQL, each with the type that the engine gives it.
std::optional<std::vector<std::string>> arguments_of(const m::Node& call, const std::string& name,
                                                     Database& database) {
  const std::vector<m::Node>& given = call[m::slot::kArguments].kids;
  std::vector<std::string> arguments;
  if (!database.language().has(m::Capability::typed_parameters)) {
    for (const m::Node& argument : given) {
      if (!argument.is(m::Kind::literal)) return std::nullopt;
      arguments.push_back(fmt::format("({})", argument.text));
    }
    return arguments;
  }
  const Rows types = database.describe(
      fmt::format("SELECT CAST(unnest(parameter_types) AS TEXT) FROM pg_prepared_statements WHERE name = {}",
                  m::string_literal(name).text));
  if (types.size() != given.size()) return std::nullopt;
  for (const m::Node& argument : given) {
    // Without a length, these two names mean a length of 1 in a cast.
    std::string type = text_of(types[arguments.size()].front());
    if (type == "character" || type == "bit") type = type == "bit" ? "\"bit\"" : "bpchar";
    arguments.push_back(fmt::format("CAST({} AS {})", m::spell(argument, database.syntax()), type));
  }
  return arguments;
}

}  // namespace

std::optional<std::string> query_executed_by(std::string_view execute, Database& database) {
  const m::Syntax& syntax = database.syntax();
  m::Lexer lexer(execute, syntax);
  if (!lexer.next().is("EXECUTE")) return std::nullopt;
  const m::Token named = lexer.next();
  const std::string name = named.kind == m::TokenKind::word ? m::lower(named.text) : named.unquoted();
  const auto prepares_it = [&](const std::string& statement) {
    m::Lexer words(statement, syntax);
    return words.next().is("PREPARE") && m::same_name(words.next().unquoted(), name);
  };
  const auto newest_first = std::views::reverse(database.set_up());
  const auto prepare = std::ranges::find_if(newest_first, prepares_it);
  const std::optional<m::Node> call =
      m::parse_expression(fmt::format("arguments{}", lexer.rest().empty() ? "()" : lexer.rest()), syntax);
  if (prepare == newest_first.end() || !call || !call->is(m::Kind::call)) return std::nullopt;
  // The constants of the query were read under the settings of that moment.
  const auto changes_reading = [&](const std::string& statement) {
    return m::is_setting_statement(statement, syntax) &&
           m::mentions_any(m::lower(statement), std::to_array<std::string_view>({"zone", "style", "lc_"}));
  };
  if (std::any_of(newest_first.begin(), prepare, changes_reading)) return std::nullopt;
  const std::optional<std::vector<std::string>> arguments = arguments_of(*call, name, database);
  const std::vector<m::Token> tokens = m::tokens_of(*prepare, syntax);
  const auto as = std::ranges::find_if(tokens, [](const m::Token& token) { return token.is("AS"); });
  if (!arguments || tokens.end() - as < 2) return std::nullopt;

  std::string query;
  const char* copied = as[1].text.data();
  std::size_t unnumbered = 0;
  for (const m::Token& token : std::span(as, tokens.end())) {
    if (token.kind != m::TokenKind::parameter) continue;
    const std::size_t number = token.text == "?"
                                   ? ++unnumbered
                                   : std::strtoul(std::string(token.text.substr(1)).c_str(), nullptr, 10);
    if (number == 0 || number > arguments->size()) return std::nullopt;
    query.append(copied, token.text.data()).append((*arguments)[number - 1]);
    copied = token.text.data() + token.text.size();
  }
  return query.append(copied, prepare->data() + prepare->size());
}

}  // namespace emifuzz::oracles::sql
