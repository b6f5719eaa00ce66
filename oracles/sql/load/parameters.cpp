#include "oracles/sql/load/parameters.h"

#include <fmt/format.h>

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::oracles::sql {
namespace {

std::optional<Node> literal_in(std::string_view sql, const m::Syntax& syntax) {
  std::optional<Node> value = m::parse_expression(sql, syntax);
  return value && value->is(Kind::literal) ? value : std::nullopt;
}

/// Takes a value from the middle of the first rows, so that a range on it keeps some and drops some.
std::optional<Node> value_beside(const Node& parameter, const m::Analysis& analysis, Database& database) {
  const Node* parent = analysis.at(parameter).parent;
  if (parent->is(Kind::list)) parent = analysis.at(*parent).parent;
  for (const Node& sibling : parent->kids) {
    const m::Binding& binding = analysis.at(sibling).binding;
    if (!sibling.is(Kind::column) || binding.source == nullptr || binding.source->table == nullptr) continue;
    const Rows rows = database
                          .query(fmt::format("SELECT {0} FROM {1} WHERE {0} IS NOT NULL LIMIT 100",
                                             m::quote_name(binding.column->name, database.syntax()),
                                             m::quote_name(binding.source->table->name, database.syntax())))
                          .rows;
    if (!rows.empty()) return literal_in(literal_of(rows[rows.size() / 2].front()), m::kNotation);
  }
  return std::nullopt;
}

}  // namespace

bool Parameters::learn(std::string_view dot_command, const m::Syntax& syntax) {
  m::Lexer lexer(dot_command.substr(1), syntax);
  const std::string_view verb = lexer.next().text;
  if (!verb.starts_with("para") || !lexer.next().is("SET")) return false;
  const std::string name = lexer.next().unquoted();
  std::string_view rest = lexer.rest_of_line();
  rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t")));
  // The shell takes one layer of quotes off, and reads what is then no literal as text.
  const std::string value = rest.starts_with('"') || rest.starts_with('\'')
                                ? m::Lexer(rest, syntax).next().unquoted()
                                : std::string(rest);
  values_[name] = literal_in(value, syntax).value_or(m::string_literal(value));
  return true;
}

void Parameters::bind(Node& query, Database& database) const {
  if (!m::contains(query, Kind::parameter)) return;
  const Node original = query;
  const m::Analysis analysis(original, database.catalog());
  std::map<std::string, Node> values = values_;
  int last_number = 0;
  m::walk(query, [&](Node& node) {
    if (!node.is(Kind::parameter)) return;
    const m::Site& site = analysis.at(node);
    const std::string name = node.text == "?" ? fmt::format("?{}", ++last_number) : node.text;
    const bool is_count = site.parent->is(Kind::select);
    // In ORDER BY and GROUP BY, a number would name a column.
    if (site.parent->is(Kind::ordering) ||
        (site.parent->is(Kind::list) && analysis.at(*site.parent).parent->is(Kind::core)))
      return;
    if (!values.contains(name))
      values[name] = is_count ? m::integer(site.node == &(*site.parent)[slot::kLimit] ? 10 : 1)
                              : value_beside(*site.node, analysis, database).value_or(m::integer(1));
    node = values[name];
  });
  m::number(query);
}

}  // namespace emifuzz::oracles::sql
