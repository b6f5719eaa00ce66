#include "mutators/sql/languages/standard.h"

#include <array>

#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/types/sort_limits.h"

namespace emifuzz::mutators::sql {

namespace {

// clang-format off
constexpr auto kStandardOperators = std::to_array<Operator>({
    {"=", 4}, {"AND", 2}, {"OR", 1}, {"<", 4}, {"<=", 4}, {">", 4}, {">=", 4}, {"<>", 4}, {"==", 4}, {"!=", 4},
    {"&", 6}, {"|", 6}, {"<<", 6}, {">>", 6}, {"||", 6},
    {"+", 7}, {"-", 7}, {"*", 8}, {"/", 8}, {"%", 8}, {"^", 9}});
// clang-format on

std::vector<std::string_view> standard_forms() {
  // clang-format off
  return {
      // A form that stands twice is drawn twice as often. The first forms are of any sort.
      "coalesce(x, x)", "coalesce(x, x)", "coalesce(x, x, x)", "nullif(x, x)", "greatest(x, x)", "least(x, x)",
      "CASE WHEN c THEN x ELSE x END", "CASE WHEN c THEN x ELSE x END", "CASE WHEN c THEN x END",
      "CASE WHEN c THEN x WHEN c THEN x ELSE x END", "CASE y WHEN y THEN x ELSE x END",
      // Numbers
      "i + i", "i - i", "i * i", "i + k", "k - i", "i * k", "-i", "abs(i)", "i % p", "i % nullif(i, 0)", "i & i",
      "i | i", "i >> p", "gcd(i, i)", "CAST(i AS BIGINT)", "CAST(i AS SMALLINT)", "CAST(n AS INT)",
      "CAST(r AS INT)", "CAST(b AS INT)", "length(t)", "strpos(t, t)", "ascii(t)", "d - d",
      "n + n", "n - i", "n * k", "n * n", "-n", "abs(n)", "CAST(i AS DECIMAL(12,2))", "CAST(n AS DECIMAL(9,1))",
      "CAST(n AS DECIMAL(9,0))",
      "r + r", "r - i", "r * k", "r / p", "-r", "abs(r)", "floor(r)", "ceil(r)", "round(r)", "sign(r)",
      "CAST(i AS FLOAT8)", "CAST(n AS FLOAT8)", "date_part('year', d)", "date_part('dow', d)",
      // Text, dates and truth
      "t || t", "lower(t)", "upper(t)", "trim(t)", "ltrim(t, t)", "substr(t, p)", "substr(t, p, p)",
      "replace(t, t, t)", "reverse(t)", "repeat(t, p)", "concat(t, t)", "concat_ws(t, t, t)", "CAST(i AS TEXT)",
      "CAST(d AS TEXT)", "CAST(b AS TEXT)",
      "d + k", "d - p", "CAST(date_trunc('month', d) AS DATE)", "CAST(date_trunc('year', d) AS DATE)",
      "CAST(CAST(d AS TIMESTAMP) AS DATE)",
      "c", "c", "c", "c", "c", "c", "starts_with(t, t)", "CAST(CAST(i AS INT) AS BOOLEAN)",
      // Aggregates and window functions
      "count(*)", "count(*)", "count(*)", "count(y)", "count(y)", "count(i)", "bool_and(b)", "bool_or(b)",
      "bit_and(i)", "bit_or(i)", "bit_xor(i)", "min(x)", "max(x)", "sum(i)", "sum(i)", "sum(n)", "sum(r)", "avg(i)",
      "string_agg(t, ',')", "rank()", "dense_rank()", "percent_rank()", "cume_dist()", "row_number()", "ntile(p)",
      "lag(x)", "lag(x, p, x)", "lead(x)", "lead(x, p)", "first_value(x)", "last_value(x)", "nth_value(x, p)"};
  // clang-format on
}

Table table_with_sorts(const Node& definition, const TypeSystem& types) {
  Table table{definition.text, Table::Form::ordinary, definition, {}, /*strict=*/true};
  for (const Node& column_definition : definition[slot::kColumns].kids) {
    Column& column = table.columns.emplace_back(column_from(column_definition));
    const bool has_collation = column.type.collation != Collation::binary;
    column.declared = column_definition.label;
    for (const Node& rule : column_definition.kids)
      if (rule.is(Kind::collation)) column.collation = rule.text;
    column.type = Type{.sort = has_collation ? Sort::other : sort_named(column.declared, types)}.as_column();
  }
  return table;
}

std::optional<BoundQuery> prepare_and_execute(const Node& literal, Sort sort, const QueryWith& query_with) {
  if (sort != Sort::integer && sort != Sort::text) return std::nullopt;
  const Node parameter = make(Kind::cast, type_name_of(sort), make(Kind::parameter, "$1"));
  return BoundQuery{"EXECUTE prepared(" + literal.text + ")", "PREPARE prepared AS " + query_with(parameter),
                    "DEALLOCATE prepared"};
}

}  // namespace

Type type_with_sort(const Node& expression, const Analysis& analysis) {
  const auto sort_of = [&](const Node& operand) { return analysis.at(operand).type.sort; };
  return {.sort = combine_sorts(expression, analysis.language().types, sort_of)};
}

Language standard_language() {
  return {
      .syntax = {.nests_comments = true,
                 .has_prefixed_strings = true,
                 .strings_can_name = false,
                 .parameter_marks = "?$",
                 .operators = kStandardOperators,
                 .operator_letters = "+-*/<>=~!@#%^&|",
                 .other_precedence = 6,
                 .chains_comparisons = false,
                 .intersect_binds_tighter = true,
                 .is_open_ended = true,
                 .adapt = standardise},
      .types = {.model = TypeModel::sorts,
                .table_from = table_with_sorts,
                .type_of = type_with_sort,
                .limit_in = sort_limit_in,
                .forms = standard_forms()},
      .probes = {{OptionalSyntax::index_methods, "hash and BRIN indexes",
                  "CREATE TABLE t(a INT); CREATE INDEX i ON t USING brin(a)"},
                 {OptionalSyntax::quantifiers, "ANY and ALL", "SELECT 1 < ALL (SELECT 2)"},
                 {OptionalSyntax::lateral, "LATERAL",
                  "SELECT * FROM (SELECT 1 AS a) AS t, LATERAL (SELECT a AS b) AS u"}},
      .generation = {.index_methods = {"hash", "hash", "brin"}},
      .unstable_words = {"CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP"},
      .bind = prepare_and_execute,
      .statistics = [](const Catalog&, std::size_t) { return std::vector<std::string>{"ANALYZE"}; }};
}

}  // namespace emifuzz::mutators::sql
