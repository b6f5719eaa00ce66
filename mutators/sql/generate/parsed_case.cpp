#include "mutators/sql/generate/parsed_case.h"

#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"
#include "mutators/sql/transform/predicates.h"

namespace emifuzz::mutators::sql {

ParsedCase::ParsedCase(std::string_view script, const Language& language) : catalog(language) {
  for (Node& statement : parse_script(script, language.syntax)) {
    catalog.learn(statement);
    (statement.is(Kind::select) ? queries : set_up).push_back(std::move(statement));
  }
}

std::string ParsedCase::text() && {
  for (std::vector<Node>* statements : {&set_up, &queries})
    for (Node& statement : *statements) adapt(statement, catalog.syntax());
  return print_script(set_up, catalog.syntax()) + print_script(queries, catalog.syntax());
}

bool is_free_place(const Node& node, const Analysis& analysis) {
  const Node& parent = *analysis.at(node).parent;
  if (!node.is_expression() || node.is(Kind::row) || node.is(Kind::subquery) ||
      analysis.at(node).scope == nullptr)
    return false;
  if (parent.is(Kind::like) || analysis.enclosing(node, Kind::ordering) != nullptr) return false;
  const Node* core = analysis.enclosing(node, Kind::core);
  if (core == nullptr) return false;
  if (parent.is(Kind::result))
    return !analysis.at(*core).aggregates && !analysis.at(*core).parent->is(Kind::compound);
  return is_filter(node, analysis) || (parent.is_expression() && !analysis.at(*core).aggregates);
}

}  // namespace emifuzz::mutators::sql
