#pragma once

#include <cstdint>
#include <string_view>

namespace emifuzz::mutators::sql {

/// Something that every release of an engine has, and that a relation or the generator may need.
enum class Capability : std::uint8_t {
  /// An ordinary table has a hidden integer key called rowid, which follows the order of insertion.
  rowids,
  /// A table in FROM takes INDEXED BY and NOT INDEXED, or what `Syntax::adapt` makes of them.
  index_hints,
  /// OR IGNORE, OR REPLACE and the verb REPLACE cover every constraint, and not only keys.
  conflict_clauses,
  /// ALTER TABLE takes RENAME TO, and RENAME, ADD and DROP COLUMN.
  alter_table,
  /// A scalar subquery with several rows gives its first, and no error.
  first_row_subqueries,
  /// A scalar subquery with several rows is an error, under any setting.
  single_row_subqueries,
  empty_in_lists,
  /// The columns of VALUES are called column1, column2 and so on.
  named_values_columns,
  /// A NULL in a row value makes a comparison unknown, as the standard has it.
  standard_rows,
  /// NULL sorts as the least value, so DESC alone reverses an order.
  least_nulls,
  /// `likely` and `unlikely` return their argument, and advise the planner.
  likelihood_hints,
  /// A temporary view takes an INSTEAD OF trigger whose body is SQL.
  instead_of_triggers,
  /// `changes()` counts the rows that the last statement changed.
  change_count,
  /// PRAGMA integrity_check returns 'ok' for a sound database.
  integrity_check,
  /// PRAGMA foreign_key_check lists the rows that lack a parent.
  foreign_key_check,
  /// The language fills in `Language::scan_settings`.
  scan_settings,
  /// The language fills in `Language::switches_query`.
  planner_switches,
  /// The first line of EXPLAIN gives the estimated number of rows, as " rows=N".
  row_estimates,
  /// `avg` of exact numbers is a double, and the plan decides at which step it is rounded.
  rounded_averages,
  /// A decimal has a greatest width, so the type in which decimals meet may have fewer places than one of
  /// them.
  bounded_decimals,
  /// A division by a real zero gives an infinity.
  infinite_quotients,
  /// GROUP BY takes ROLLUP, and perhaps CUBE and GROUPING SETS.
  grouping_sets,
  /// PREPARE and EXECUTE are statements, and the one holds its query as SQL.
  prepared_statements,
  /// The language fills in `Language::folding_collations`.
  folding_collations,
  /// The engine has `greatest` and `least`, and a subquery may compare any type with IS NOT DISTINCT FROM.
  standard_functions,
  /// `greatest` and `least` give NULL if any argument is NULL, and do not pass over it.
  strict_extremes,
  /// A subquery in FROM may read the items before it without LATERAL.
  implicit_lateral,
  /// The one column of a function in FROM takes the item's alias for its name.
  alias_names_column,
  /// A term of ORDER BY names a result only if it stands alone. Under COLLATE, a name is that of an input
  /// column.
  bare_result_names,
  /// The view pg_prepared_statements gives the types of parameters, to which EXECUTE converts its arguments.
  typed_parameters,
  /// Some functions report a bad argument as an internal error.
  loose_internal_errors,
  /// A query may read a column that is no key of its groups, and then gets that of any row.
  bare_columns,
  /// Every text has a collation, under which two that differ may be equal.
  collated_text,
  /// A quotient or an average of exact numbers has more places than its type, until a plan stores it.
  hidden_places,
  /// A date column may hold 0000-00-00, which the planner takes for NULL in some places.
  zero_dates,
  /// No two columns of a subquery in FROM may have one name.
  unique_column_names,
  /// The language fills in `Language::hints`.
  hints,
  /// The language fills in `Language::storage_engines`.
  storage_engines,
  /// The language fills in `Language::prepare`.
  prepared_queries,
  /// Some release has MERGE, or RETURNING after DELETE.
  merge,
  returning,
};

/// A part of the language that some releases or builds lack.
enum class OptionalSyntax : std::uint8_t {
  truth_literals,
  upsert,
  upsert_without_target,
  windows,
  window_groups,
  aggregate_filter,
  nulls_order,
  generated_columns,
  update_from,
  materialized_ctes,
  returning,
  strict_tables,
  json_arrows,
  right_join,
  distinct_from,
  having_without_group,
  aggregate_order,
  json_each,
  rtree,
  fts4,
  fts5,
  stored_columns,
  partial_indexes,
  index_methods,
  quantifiers,
  lateral,
  /// FULL JOIN takes any condition, and not only an equality.
  free_full_join,
  /// The ON of an outer join may hold a subquery.
  free_outer_join,
  row_in_subquery,
  alter_not_null,
  full_join,
  values_rows,
  /// INTERSECT and EXCEPT, and then the same with ALL.
  intersect,
  intersect_all,
  rollup,
  cube,
  grouping_function,
  ordered_rollup,
  /// Over no rows, ROLLUP gives no total.
  rollup_needs_rows,
  qualify,
  distinct_on,
  with_ties,
  semi_join,
  asof_join,
  merge,
  partitions,
  expression_indexes,
  /// A subquery in FROM may read the query around the one that holds it.
  correlated_from,
  /// An aggregate over a window takes DISTINCT and an order of its own.
  any_windowed_aggregate,
  ignore_nulls,
  count,
};

/// A release has the feature if the script runs on an empty database.
struct Probe {
  OptionalSyntax feature;
  /// The user sees this name if the feature is missing. A feature without a name goes unmentioned.
  std::string_view name;
  std::string_view script;
};

}  // namespace emifuzz::mutators::sql
