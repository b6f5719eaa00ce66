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

void draw_static_types(Policy& policy, const Dialect& dialect, Random& random) {
  const Language& language = dialect.language();
  const std::vector<std::string_view> integers =
      random.percent(50) ? std::vector<std::string_view>{"INT", "INT", "BIGINT", "SMALLINT"}
                         : std::vector<std::string_view>{"BIGINT"};
  for (std::string_view& type : policy.column_types)
    type = random.pick(policy.integers_only ? integers : language.column_types);
  while (!policy.integers_only && !dialect.rare_types().empty() && policy.rare_types.size() < 2 &&
         random.percent(30))
    policy.rare_types.push_back(random.pick(dialect.rare_types()));
  if (!language.generation.text_collations.empty())
    policy.text_collation = random.pick(language.generation.text_collations);
}

void restrict_to_language(Policy& policy, const Language& language) {
  const Generation& generation = language.generation;
  if (generation.collations.empty()) policy.column_collation = policy.collate_operator = 0;
  if (generation.enforce_foreign_keys.empty()) policy.foreign_keys = 0;
  if (!language.has(Capability::rowids)) policy.without_rowid = 0;
  if (!generation.has_triggers) policy.triggers = 0;
  if (!language.has(Capability::likelihood_hints)) policy.likelihood = 0;
  if (!language.has(Capability::standard_rows)) policy.row_values = 0;
  policy.computed *= generation.expression_weight;
  policy.scalar_subquery *= generation.expression_weight;
}

}  // namespace

Policy Policy::draw(Random& random, const Dialect& dialect, const Emphasis& emphasis) {
  // Each part is off, usual, or up to three times as strong. A narrow case has few parts on, at full
  // strength.
  const bool narrow = random.percent(35);
  const auto sometimes = [&](int chance_on, int usual, std::string_view rule = "") {
    // The odds are scaled, so that no part is ever always on.
    const int chance = narrow ? 10 + chance_on / 3 : chance_on;
    const int odds = chance * emphasis.of(rule);
    if (random.between(1, odds + (100 - chance) * Emphasis::kUsual) > odds) return 0;
    return usual * (narrow ? 3 : random.one_of({1, 1, 2, 3}));
  };
  Policy policy;
  for (int count = random.between(2, 5); count > 0; --count)
    policy.column_types.push_back(random.pick(dialect.language().column_types));
  policy.column_collation = sometimes(45, 20, "rule/column-collation");
  policy.keys = sometimes(65, 25, "rule/key");
  policy.without_rowid = sometimes(50, 25, "rule/without-rowid");
  policy.not_null = sometimes(40, 15, "rule/not-null");
  policy.generated =
      dialect.has(OptionalSyntax::generated_columns) || dialect.has(OptionalSyntax::stored_columns)
          ? sometimes(25, 20, "rule/generated-column")
          : 0;
  policy.foreign_keys = sometimes(8, 30, "rule/foreign-key");
  policy.strict = dialect.has(OptionalSyntax::strict_tables) ? sometimes(8, 30, "rule/strict") : 0;
  policy.checks_and_defaults = sometimes(15, 15, "rule/default");
  policy.virtual_tables = sometimes(7, 25, "rule/rtree");
  policy.indexes_per_table = random.one_of({0, 1, 1, 2, 2, 3});
  policy.expression_index = sometimes(45, 20, "rule/expression-index");
  policy.partial_index =
      dialect.has(OptionalSyntax::partial_indexes) ? sometimes(40, 25, "rule/partial-index") : 0;
  policy.descending = sometimes(50, 20, "rule/descending-index");
  policy.views = sometimes(40, 25, "rule/view");
  policy.triggers = sometimes(8, 30, "rule/trigger");
  policy.changes = sometimes(25, 25, "rule/update");
  policy.statistics = sometimes(35, 100, "rule/analyze");
  policy.many_rows = sometimes(10, 30);

  policy.joins = random.one_of({15, 35, 50, 50, 65});
  policy.left_join = sometimes(70, 30, "rule/left-join");
  policy.right_join = dialect.has(OptionalSyntax::right_join) ? sometimes(45, 30, "rule/right-join") : 0;
  policy.using_join = sometimes(30, 20, "rule/using");
  policy.nested_join = sometimes(30, 12, "rule/nested-join");
  policy.from_subquery = sometimes(60, 13, "rule/from-subquery");
  policy.lateral = dialect.has(OptionalSyntax::lateral) ? sometimes(35, 15, "rule/lateral") : 0;
  policy.ctes = sometimes(20, 15, "rule/cte");
  policy.table_functions =
      dialect.has(OptionalSyntax::json_each) ? sometimes(6, 10, "rule/table-function") : 0;

  policy.distinct = sometimes(55, 12, "rule/distinct");
  policy.aggregates = sometimes(55, 12, "rule/group-by");
  policy.windows = dialect.has(OptionalSyntax::windows) ? sometimes(25, 12, "rule/window-function") : 0;
  policy.compounds = sometimes(45, 15, "rule/union-all");
  policy.order_by = sometimes(50, 15, "rule/order-by");
  policy.limit = sometimes(50, 30, "rule/limit");
  policy.constant_rows = sometimes(50, 8);

  policy.in_subquery = sometimes(50, 10, "rule/in-subquery");
  policy.exists = sometimes(40, 9, "rule/exists");
  policy.scalar_subquery = sometimes(35, 4, "rule/scalar-subquery");
  policy.row_values = sometimes(35, 15, "rule/row-value");
  policy.in_list = sometimes(60, 8, "rule/in-list");
  policy.like = sometimes(30, 8, "rule/like");
  policy.disjunction = sometimes(70, 12, "rule/or");
  policy.collate_operator = sometimes(35, 5, "rule/collate-operator");
  policy.computed = sometimes(75, 10);
  policy.likelihood = sometimes(20, 5, "rule/likelihood");
  policy.library_functions = sometimes(25, 15, "rule/json-function");

  if (policy.foreign_keys > 0) policy.keys = 75;
  if (random.percent(12)) restrict_to_integers(policy);
  if (dialect.language().types.model == TypeModel::sorts) {
    draw_static_types(policy, dialect, random);
    const auto with = [&](OptionalSyntax feature, int chance_on, int usual, std::string_view rule) {
      return dialect.has(feature) ? sometimes(chance_on, usual, rule) : 0;
    };
    policy.partitions = policy.generated > 0 ? 0 : with(OptionalSyntax::partitions, 25, 40, "rule/partition");
    policy.other_joins = with(OptionalSyntax::semi_join, 30, 12, "rule/semi-join");
    policy.grouping_sets = with(OptionalSyntax::rollup, 35, 25, "rule/grouping-sets");
    policy.qualify = with(OptionalSyntax::qualify, 20, 10, "rule/qualify");
    policy.distinct_on = with(OptionalSyntax::distinct_on, 20, 8, "rule/distinct-on");
    policy.with_ties = with(OptionalSyntax::with_ties, 20, 8, "rule/with-ties");
    policy.set_operators_all = with(OptionalSyntax::intersect_all, 50, 12, "rule/set-operation");
    policy.windows = std::max(policy.windows, with(OptionalSyntax::windows, 15, 12, "rule/window-function"));
    policy.form_tests = policy.rare_types.empty() ? sometimes(50, 12) : 20;
    policy.listed_functions = sometimes(25, 25, "rule/other-function");
    policy.extremes = sometimes(12, 3, "rule/large-number");
    policy.mixed_types = dialect.language().generation.mixes_types ? sometimes(10, 10) : 0;
    if (!dialect.has(OptionalSyntax::expression_indexes)) policy.expression_index = 0;
  }
  restrict_to_language(policy, dialect.language());
  return policy;
}

Policy Policy::draw_for_case(Random& random, const Dialect& dialect, const Emphasis& emphasis) {
  constexpr int kLargePercent = 2;
  Policy policy = draw(random, dialect, emphasis);
  const std::vector<int>& lengths = dialect.language().generation.series_lengths;
  if (lengths.empty() || !random.percent(kLargePercent)) return policy;
  policy.series_length = random.pick(lengths);
  // Most queries must return few of its rows, and not pair each with all the others.
  policy.joins = 15;
  policy.aggregates = policy.order_by = policy.limit = 60;
  policy.changes = 40;
  policy.statistics = 70;
  policy.lateral = policy.scalar_subquery = policy.ctes = 0;
  return policy;
}

}  // namespace emifuzz::mutators::sql
