#pragma once

#include <string_view>
#include <vector>

#include "mutators/emphasis.h"
#include "mutators/random.h"
#include "mutators/sql/meaning/dialect.h"

namespace emifuzz::mutators::sql {

/// How often one case uses each part of the language, in percent or as a weight against some hundred.
/// Every case draws its own, with many parts off and a few strong: a bug needs two or three features to
/// meet, and one common bug then cannot hide the rest.
struct Policy {
  /// The case holds only integers, which is enough for bugs in the logic of joins.
  bool integers_only = false;
  std::vector<std::string_view> column_types;

  // Tables
  int column_collation = 0;
  int keys = 0;
  int without_rowid = 0;
  int not_null = 0;
  int foreign_keys = 0;
  int generated = 0;
  int strict = 0;
  int checks_and_defaults = 0;
  int virtual_tables = 0;
  int indexes_per_table = 0;
  int expression_index = 0;
  int partial_index = 0;
  int descending = 0;
  int views = 0;
  int triggers = 0;
  int changes = 0;
  int statistics = 0;
  int many_rows = 0;

  // FROM
  int joins = 0;
  int left_join = 0;
  int right_join = 0;
  int using_join = 0;
  int nested_join = 0;
  int from_subquery = 0;
  int lateral = 0;
  int ctes = 0;
  int table_functions = 0;

  // Queries
  int distinct = 0;
  int aggregates = 0;
  int windows = 0;
  int compounds = 0;
  int order_by = 0;
  int limit = 0;
  int constant_rows = 0;

  // Predicates and values
  int in_subquery = 0;
  int exists = 0;
  int scalar_subquery = 0;
  int row_values = 0;
  int in_list = 0;
  int like = 0;
  int disjunction = 0;
  int collate_operator = 0;
  int computed = 0;
  int likelihood = 0;
  int library_functions = 0;

  // Only a language with sorts has the rest.
  std::vector<const RareType*> rare_types;
  std::string_view text_collation;
  int partitions = 0;
  /// The first table of a new case gets this many rows, unless it is 0.
  int series_length = 0;
  int other_joins = 0;
  int grouping_sets = 0;
  int qualify = 0;
  int distinct_on = 0;
  int with_ties = 0;
  int set_operators_all = 0;
  int form_tests = 0;
  int listed_functions = 0;
  int extremes = 0;
  int mixed_types = 0;

  /// The odds that a part is on are scaled by the `emphasis` on its grammar rule.
  static Policy draw(Random& random, const Dialect& dialect, const Emphasis& emphasis = {});
  /// Does the same for a new case, which now and then gets a large table.
  static Policy draw_for_case(Random& random, const Dialect& dialect, const Emphasis& emphasis);
};

}  // namespace emifuzz::mutators::sql
