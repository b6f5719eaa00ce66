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
      // Timestamps and intervals
      "s: s + v", "s: s - v", "s: d + v", "s: CAST(d AS TIMESTAMP)", "s: date_trunc('day', s)",
      "s: date_trunc('month', s)", "s: date_trunc('week', s)", "d: CAST(s AS DATE)", "r: date_part('hour', s)",
      "r: date_part('year', s)", "v: s - s", "v: v + v", "v: v * k", "v: -v", "r: date_part('day', v)",
      // Enumerations and collated texts
      "t: CAST(e AS TEXT)", "b: f = t", "b: t < f", "f: lower(f)", "f: f || t", "i: length(f)",
      // Aggregates and window functions
      "count(*)", "count(*)", "count(*)", "count(y)", "count(y)", "count(i)", "bool_and(b)", "bool_or(b)",
      "bit_and(i)", "bit_or(i)", "bit_xor(i)", "min(x)", "max(x)", "sum(i)", "sum(i)", "sum(n)", "sum(r)", "avg(i)",
      "string_agg(t, ',')", "rank()", "dense_rank()", "percent_rank()", "cume_dist()", "row_number()", "ntile(p)",
      "lag(x)", "lag(x, p, x)", "lead(x)", "lead(x, p)", "first_value(x)", "last_value(x)", "nth_value(x, p)"};
  // clang-format on
}

BoundQuery prepare_as(const std::string& query) {
  return {"EXECUTE prepared", {"PREPARE prepared AS " + query}, {"DEALLOCATE prepared"}};
}
}  // namespace

Table table_with_sorts(const Node& definition, const TypeSystem& types) {
  Table table{definition.text, Table::Form::ordinary, definition, {}, /*strict=*/true};
  for (const Node& column_definition : definition[slot::kColumns].kids) {
    Column& column = table.columns.emplace_back(column_from(column_definition));
    const bool has_collation = column.type.collation != Collation::binary;
    column.declared = column_definition.label;
    for (const Node& rule : column_definition.kids)
      if (rule.is(Kind::collation)) column.collation = rule.text;
    column.type = Type{.sort = has_collation ? Sort::other : sort_named(column.declared, types)}.as_column();
    for (const RareType& rare : types.rare_types)
      if (rare.name == column.declared && rare.collation == column.collation) column.rare_sort = rare.sort;
  }
  return table;
}

std::vector<RareType> standard_time_types() {
  return {{Sort::timestamp,
           "TIMESTAMP",
           {"'2020-02-29 00:00:00'", "'1969-12-31 23:59:59'", "'2020-02-29 23:59:59'",
            "'2020-03-01 00:00:00'", "'2020-01-31 12:00:00'"}},
          // Some of these are equal, and yet add up to other timestamps.
          {Sort::interval,
           "INTERVAL",
           {"'1 day'", "'0 seconds'", "'-1 day'", "'24 hours'", "'1 month'", "'30 days'", "'1 second'"}}};
}

std::optional<BoundQuery> prepare_and_execute(const Node& literal, Sort sort, const QueryWith& query_with) {
  if (sort != Sort::integer && sort != Sort::text && !is_integer_literal(literal)) return std::nullopt;
  BoundQuery bound =
      prepare_as(query_with(make(Kind::cast, type_name_of(sort), make(Kind::parameter, "$1"))));
  bound.query += "(" + literal.text + ")";
  return bound;
}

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
      .probes =
          {{OptionalSyntax::index_methods, "hash and BRIN indexes",
            "CREATE TABLE t(a INT); CREATE INDEX i ON t USING brin(a)"},
           {OptionalSyntax::quantifiers, "ANY and ALL", "SELECT 1 < ALL (SELECT 2)"},
           {OptionalSyntax::lateral, "LATERAL",
            "SELECT * FROM (SELECT 1 AS a) AS t, LATERAL (SELECT a AS b) AS u"},
           {OptionalSyntax::intersect_all, "INTERSECT ALL and EXCEPT ALL", "SELECT 1 EXCEPT ALL SELECT 2"},
           {OptionalSyntax::rollup, "ROLLUP", "SELECT a FROM (SELECT 1 AS a) AS t GROUP BY ROLLUP(a)"},
           {OptionalSyntax::ordered_rollup, "",
            "SELECT a FROM (SELECT 1 AS a) AS t GROUP BY ROLLUP(a) ORDER BY a"},
           {OptionalSyntax::cube, "CUBE and GROUPING SETS",
            "SELECT a FROM (SELECT 1 AS a) AS t GROUP BY GROUPING SETS((a), ())"},
           {OptionalSyntax::grouping_function, "GROUPING",
            "SELECT grouping(a) FROM (SELECT 1 AS a) AS t GROUP BY ROLLUP(a)"},
           {OptionalSyntax::distinct_on, "DISTINCT ON", "SELECT DISTINCT ON (a) a FROM (SELECT 1 AS a) AS t"},
           {OptionalSyntax::with_ties, "WITH TIES", "SELECT 1 AS a ORDER BY a FETCH FIRST 1 ROWS WITH TIES"},
           {OptionalSyntax::merge, "MERGE",
            "CREATE TABLE t(a INT); MERGE INTO t USING (SELECT 1 AS b) AS u ON a = b WHEN MATCHED THEN "
            "DELETE"}},
      .generation = {.index_methods = {"hash", "hash", "brin"},
                     .extremes = {{Sort::integer, "2147483647"},
                                  {Sort::integer, "-2147483648"},
                                  {Sort::integer, "32768"},
                                  {Sort::integer, "9223372036854775807"},
                                  {Sort::real, "'NaN'"},
                                  {Sort::real, "'Infinity'"},
                                  {Sort::real, "'-Infinity'"},
                                  {Sort::date, "'infinity'"},
                                  {Sort::date, "'-infinity'"}}},
      .unstable_words = {"CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "LOCALTIME", "LOCALTIMESTAMP"},
      .prepare = prepare_as,
      .bind = prepare_and_execute,
      .statistics = [](const Catalog&, std::size_t) { return std::vector<std::string>{"ANALYZE"}; }};
}

}  // namespace emifuzz::mutators::sql
