#pragma once

#include "mutators/sql/generate/parts/part.h"

namespace emifuzz::mutators::sql {

/// Makes the statements that change rows or the planner's statistics.
class ChangeGenerator : Part {
 public:
  using Part::Part;

  /// Returns an INSERT of as many rows as a table usually gets.
  Node fill(const Table& target);
  /// Returns an INSERT of `Policy::series_length` rows, each of which follows from its number.
  Node fill_from_series(const Table& target);
  Node value_for(const Table& table, const Column& column);
  /// Returns an UPDATE, a DELETE, an UPSERT or an INSERT of a query's rows.
  Node change(const Table& target, const Visible* trigger_row = nullptr);
  Node create_trigger(std::string_view name, const Table& watched);
  /// Returns ANALYZE and, if `falsify`, statements that make the planner believe in other sizes.
  std::vector<Node> statistics(bool falsify);

 private:
  Node value_of_series(const Table& table, const Column& item);
  Node insert_rows(const Table& target, int count);
  Node assignments(const Table& target, const Visible& visible);
  std::string verb(std::string_view action, const Table& table);
};

}  // namespace emifuzz::mutators::sql
