#pragma once

#include <string_view>
#include <vector>

namespace emifuzz::mutators::sql {

/// What generated cases may use on one engine. The defaults keep to standard SQL, and an empty list or name
/// turns its construct off. An entry that a list holds twice is drawn twice as often.
struct Generation {
  using Choices = std::vector<std::string_view>;

  /// A case may begin with one of these statements, which choose how text is stored.
  Choices encodings;
  std::string_view make_like_case_sensitive;
  std::string_view enforce_foreign_keys;
  /// Commands that rebuild the storage and change no row.
  Choices maintenance = {"VACUUM"};
  /// A writable table (tbl, idx, stat) of the planner's estimates, and the table whose ANALYZE reloads them.
  std::string_view statistics_table;
  std::string_view statistics_reloader;

  /// The default collation comes last.
  Choices collations;
  Choices key_conflict_clauses;
  Choices index_methods;
  bool has_triggers = false;
  bool has_descending_keys = false;
  /// Whether an index may hold a constant, a generated column or one column twice.
  bool indexes_any_term = false;

  Choices like_operators = {"LIKE", "LIKE", "LIKE", "ILIKE", "NOT LIKE", "NOT ILIKE"};
  /// ESCAPE characters, for an engine that lets a pattern end in one.
  Choices like_escapes;
  /// The operators that compare a row with a subquery. Here an empty list allows every comparison.
  Choices row_subquery_operators = {"=", "<", ">="};
  bool has_unordered_groups_frames = false;
  bool orders_aggregates_by_constants = false;
  bool has_star_over_merged_columns = false;
  /// Whether a subquery may read a key of GROUP BY that is not a plain column.
  bool correlates_grouped_expressions = false;
  /// Whether UPDATE takes `SET (a, b) = (SELECT ...)`.
  bool assigns_subquery_rows = false;

  /// How many rows a table gets, and how many if most queries join. More rows are cheap until joins multiply
  /// them.
  std::vector<int> row_counts = {1, 2, 3, 4, 5, 5, 6, 7, 8};
  std::vector<int> row_counts_for_joins = row_counts;
  /// Scales the share of computed expressions and scalar subqueries, for a planner that rewrites many of
  /// them.
  int expression_weight = 2;
};

}  // namespace emifuzz::mutators::sql
