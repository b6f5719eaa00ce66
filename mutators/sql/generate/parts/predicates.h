#pragma once

#include "mutators/sql/generate/parts/queries.h"

namespace emifuzz::mutators::sql {

/// Makes conditions, with a bias towards those that an index can serve.
class PredicateGenerator : public Part {
 public:
  using Part::Part;

  Node predicate(const Visible& visible, int depth);
  /// Compares a term of one table with a term of another.
  Node join_comparison(const Visible& left, const Visible& right);
  /// Equates the keys of two of a user's tables, where any other condition would mostly pair too many rows or
  /// none. The node is absent if they have no such keys.
  Node key_equality(const Visible& left, const Visible& right);

 private:
  std::string_view comparison_operator();
  Node comparison(const Visible& visible, int depth);
  Node comparand_for(const Node& term, const Visible& visible, int depth);
  Node constrain(Node term, const Visible& visible, int depth, bool equality);
  Node index_probe(const Visible& visible, int depth);
  Node null_test(const Visible& visible, int depth);
  Node truth_test(const Visible& visible, int depth);
  Node form_test(const Visible& visible, int depth);
  Node like(const Visible& visible, int depth);
  Node in_list(const Visible& visible, int depth);
  QueryShape shape_matching(const Node& left, const Visible& visible);
  Node in_subquery(const Visible& visible, int depth);
  Node exists(const Visible& visible, int depth);
  std::vector<Node> row_terms(const Visible& visible);
  Node row_comparison(const Visible& visible, int depth);
  Node conjunction(const Visible& visible, int depth);
  Node disjunction(const Visible& visible, int depth);
  Node negated(const Visible& visible, int depth);
  Node hinted(const Visible& visible, int depth);
};

}  // namespace emifuzz::mutators::sql
