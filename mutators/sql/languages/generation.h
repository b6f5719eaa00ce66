#pragma once

#include <string_view>
#include <utility>
#include <vector>

#include "mutators/sql/types/sorts.h"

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
  /// So many queries pay for building the database and its twins, and leave time to see many schemas.
  std::size_t queries_per_case = 12;

  /// A case draws one of these for its connection and all its columns, and starts with `set_collation` before
  /// that name.
  Choices text_collations;
  std::string_view set_collation;
  /// A table takes one of these options, and then has only plain, ascending keys. An empty one is the
  /// default.
  Choices table_options;
  /// Values at the limits of their types. Each is given to `constant_of`.
  std::vector<std::pair<Sort, std::string_view>> extremes;
  /// A large table gets one of these numbers of rows.
  std::vector<int> series_lengths;
  /// A case with a large table, or with partitions, may begin with one of these scripts.
  Choices large_table_scripts;
  Choices partition_scripts;

  /// Whether a number may be compared with a text.
  bool mixes_types = false;
  /// Whether a key of GROUP BY that is no plain column may be part of a result, or of HAVING.
  bool computes_over_grouped_expressions = true;
  /// Whether the subquery of IN, ANY or ALL takes LIMIT.
  bool limits_quantified_subqueries = true;
  /// Whether row values take BETWEEN, and any comparison under ANY and ALL.
  bool orders_rows_everywhere = true;
  /// Whether a ranking or positional window function takes any window, and not only one with an order and no
  /// frame.
  bool ranks_over_any_window = true;
  /// Whether UPDATE takes `SET (a, b) = ...` and RETURNING, and may read its own table in a subquery.
  bool has_standard_updates = true;
};

}  // namespace emifuzz::mutators::sql
