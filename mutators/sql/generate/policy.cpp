#include "mutators/sql/generate/policy.h"

namespace emifuzz::mutators::sql {
namespace {

void restrict_to_integers(Policy& policy) {
  policy.integers_only = true;
  policy.column_types = {"INT", "INTEGER", ""};
  for (int Policy::* part :
       {&Policy::column_collation, &Policy::generated, &Policy::virtual_tables, &Policy::triggers,
        &Policy::expression_index, &Policy::table_functions, &Policy::like, &Policy::collate_operator,
        &Policy::computed, &Policy::library_functions, &Policy::checks_and_defaults}) {
    policy.*part = 0;
  }
}

}  // namespace

Policy Policy::draw(Random& random, const Dialect& dialect) {
  // Off, usual, or up to three times as strong.
  // A narrow case has fewer parts on, and those at their strongest.
  const bool narrow = random.percent(35);
  const auto sometimes = [&](int chance_on, int usual) {
    if (narrow) return random.percent(10 + chance_on / 3) ? usual * 3 : 0;
    return random.percent(chance_on) ? usual * random.one_of({1, 1, 2, 3}) : 0;
  };
  Policy policy;
  for (int count = random.between(2, 5); count > 0; --count) {
    policy.column_types.push_back(random.one_of<std::string_view>(
        {"", "", "INT", "INT", "INTEGER", "TEXT", "TEXT", "TEXT", "REAL", "REAL", "NUMERIC", "BLOB"}));
  }
  policy.column_collation = sometimes(45, 20);
  policy.keys = sometimes(65, 25);
  policy.without_rowid = sometimes(50, 25);
  policy.not_null = sometimes(40, 15);
  policy.generated = dialect.has(Feature::generated_columns) ? sometimes(25, 20) : 0;
  policy.strict = dialect.has(Feature::strict_tables) ? sometimes(8, 30) : 0;
  policy.checks_and_defaults = sometimes(15, 15);
  policy.virtual_tables = sometimes(7, 25);
  policy.indexes_per_table = random.one_of({0, 1, 1, 2, 2, 3});
  policy.expression_index = sometimes(45, 20);
  policy.partial_index = sometimes(40, 25);
  policy.descending = sometimes(50, 20);
  policy.views = sometimes(40, 25);
  policy.triggers = sometimes(8, 30);
  policy.changes = sometimes(25, 25);
  policy.statistics = sometimes(35, 100);
  policy.many_rows = sometimes(10, 30);

  policy.joins = random.one_of({15, 35, 50, 50, 65});
  policy.left_join = sometimes(70, 30);
  policy.right_join = dialect.has(Feature::right_join) ? sometimes(45, 30) : 0;
  policy.using_join = sometimes(30, 20);
  policy.nested_join = sometimes(30, 12);
  policy.from_subquery = sometimes(60, 13);
  policy.ctes = sometimes(20, 15);
  policy.table_functions = dialect.has(Feature::json_each) ? sometimes(6, 10) : 0;

  policy.distinct = sometimes(55, 12);
  policy.aggregates = sometimes(55, 12);
  policy.windows = dialect.has(Feature::windows) ? sometimes(25, 12) : 0;
  policy.compounds = sometimes(45, 15);
  policy.order_by = sometimes(50, 15);
  policy.limit = sometimes(50, 30);
  policy.constant_rows = sometimes(50, 8);

  policy.in_subquery = sometimes(50, 10);
  policy.exists = sometimes(40, 9);
  policy.scalar_subquery = sometimes(35, 4);
  policy.row_values = sometimes(35, 15);
  policy.in_list = sometimes(60, 8);
  policy.like = sometimes(30, 8);
  policy.disjunction = sometimes(70, 12);
  policy.collate_operator = sometimes(35, 5);
  policy.computed = sometimes(75, 10);
  policy.likelihood = sometimes(20, 5);
  policy.library_functions = sometimes(25, 15);

  if (random.percent(12)) restrict_to_integers(policy);
  return policy;
}

}  // namespace emifuzz::mutators::sql
