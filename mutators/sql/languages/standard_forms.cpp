#include "mutators/sql/languages/language.h"

namespace emifuzz::mutators::sql {

std::vector<std::string_view> standard_forms_and(std::initializer_list<std::string_view> own) {
  // clang-format off
  std::vector<std::string_view> forms = {
      // Of any sort. One that stands twice is drawn twice as often.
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
  forms.insert(forms.end(), own);
  return forms;
}

}  // namespace emifuzz::mutators::sql
