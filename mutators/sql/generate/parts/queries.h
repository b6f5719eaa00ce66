#pragma once

#include <functional>

#include "mutators/sql/generate/parts/part.h"

namespace emifuzz::mutators::sql {

/// What the place of a query requires of it.
struct QueryShape {
  const Visible* outer = nullptr;
  /// The number of columns, or 0 for any number.
  std::size_t width = 0;
  bool one_row = false;
  bool outermost = false;
  /// The query around it will refer to its columns by name.
  bool named = false;
  bool may_limit = true;
  /// The sorts of its columns, or none if any will do.
  std::vector<Sort> sorts;
};

struct GeneratedQuery {
  Node tree;
  std::vector<Column> columns;
};

/// Makes SELECT and VALUES, with their CTEs, grouping, compound operators and ordering.
class QueryGenerator : Part {
 public:
  using Part::Part;

  /// Returns a whole statement, for the relations to start from.
  Node source_query();
  GeneratedQuery select(const QueryShape& wanted);
  /// Does the same as `select`, and counts against the statement's limit of subqueries.
  GeneratedQuery subquery(const QueryShape& wanted);
  /// Returns VALUES, or a SELECT without FROM. Its columns match those of `model` unless that is null.
  GeneratedQuery constant_arm(const QueryShape& wanted, const std::vector<Column>* model);

 private:
  Node cte(bool& recursive);
  GeneratedQuery arm(const QueryShape& wanted, const std::vector<Column>* model, Visible* visible_out);
  Node where_clause(const Visible& visible, const QueryShape& wanted);
  void group(Node& core, const Visible& visible, bool one_row, std::vector<Node>& groups);
  Node grouping_sets(const std::vector<Node>& groups);
  void qualify(Node& core, const Visible& visible, const Node& window_call);
  bool keep_first_rows(GeneratedQuery& query);
  Node over_groups(const std::vector<Node>& groups, const Visible& visible,
                   const std::function<Node(const Visible&)>& draw);
  void order(GeneratedQuery& query, const Visible& visible, const QueryShape& wanted);
};

}  // namespace emifuzz::mutators::sql
