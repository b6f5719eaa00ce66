#pragma once

#include "mutators/sql/generate/parts/part.h"

namespace emifuzz::mutators::sql {

/// A FROM clause, or one item of it.
struct FromClause {
  Node tree;
  Visible visible;
  /// The names of the columns that `*` shows, in order and with repeats.
  std::vector<std::string> names;
};

/// Makes FROM clauses. `outer` is what the enclosing query shows, and `nested` holds inside a parenthesised
/// join.
class JoinGenerator : Part {
 public:
  using Part::Part;

  FromClause from(const Visible* outer, int items, bool nested);
  FromClause from_item(const Visible* outer, const Visible& left, bool nested);
  FromClause table_item(const Table& chosen, const std::string& alias, bool nested);
  std::string join_operator();

 private:
  void join(FromClause& left, FromClause right, const Visible* outer);
  /// Makes a SEMI, an ANTI or an ASOF join.
  void other_join(FromClause& left, FromClause right, const Visible* outer);
  Node join_condition(const Node& join, const FromClause& left, const FromClause& right, const Visible& both);
};

}  // namespace emifuzz::mutators::sql
