#include "mutators/sql/transform/predicates.h"

#include "mutators/sql/syntax/build.h"

namespace emifuzz::mutators::sql {

std::array<Node, 3> three_ways(const Node& predicate) {
  return {predicate, negation(predicate), is_null(predicate)};
}

Node conjoin(Node left, Node right) {
  return right.present() ? chained(Kind::binary, std::move(left), "AND", std::move(right)) : left;
}

std::vector<const Node*> conjuncts_of(const Node& predicate) {
  if (!predicate.present()) return {};
  if (!predicate.is(Kind::binary, "AND")) return {&predicate};
  std::vector<const Node*> all = conjuncts_of(predicate[0]);
  for (const Node* conjunct : conjuncts_of(predicate[1])) all.push_back(conjunct);
  return all;
}

Node truth_of(Node predicate) { return case_when(std::move(predicate), integer(1), integer(0)); }

bool is_connective(const Node& node) { return node.is(Kind::binary, "AND") || node.is(Kind::binary, "OR"); }

bool is_comparison(const Node& node) {
  if (!node.is(Kind::binary) || (node.text.starts_with("IS") && is_truth_literal(node[1]))) return false;
  return is_comparison_operator(node.text);
}

bool is_filter(const Node& node, const Analysis& analysis) {
  const Node* parent = analysis.at(node).parent;
  if (parent == nullptr || !node.is_expression()) return false;
  if (is_connective(*parent)) return is_filter(*parent, analysis);
  // The only expressions among the children of a core or a join are WHERE, HAVING, QUALIFY and ON. The ON of
  // an
  // ASOF join also says which row is nearest.
  return parent->is(Kind::core) || (parent->is(Kind::join) && !parent->text.starts_with("ASOF"));
}

}  // namespace emifuzz::mutators::sql
