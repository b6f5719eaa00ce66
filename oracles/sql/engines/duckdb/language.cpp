#include "oracles/sql/engines/duckdb/language.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "mutators/sql/languages/standard.h"
#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/syntax/lexer.h"

namespace emifuzz::oracles::sql {

namespace m = mutators::sql;

namespace {

// A setting changes more plans than one optimiser does, and so is listed three times.
constexpr std::string_view kDuckdbSwitches = R"sql(
  SELECT name, 'SET ' || name || ' = ' || other, 'RESET ' || name FROM (VALUES
    ('prefer_range_joins', 'true'), ('merge_join_threshold', '0'), ('nested_loop_join_threshold', '0'),
    ('perfect_ht_threshold', '0'), ('index_scan_max_count', '0'), ('debug_window_mode', 'separate'),
    ('debug_asof_iejoin', 'true'), ('asof_loop_join_threshold', '0'),
    ('dynamic_or_filter_threshold', '0'), ('late_materialization_max_rows', '0'), ('ordered_aggregate_threshold', '1'),
    ('delim_join_as_cte', 'false'), ('approximate_join_order_threshold', '2'), ('debug_force_external', '1')
  ) AS settings(name, other), range(3)
  UNION ALL SELECT name, 'SET disabled_optimizers = ''' || name || '''', 'RESET disabled_optimizers'
    FROM duckdb_optimizers() WHERE name <> 'extension')sql";

// DuckDB does not say which table functions are stable, and calls some scalar ones so that read the session.
constexpr std::string_view kDuckdbFunctions = R"sql(
  SELECT DISTINCT function_name,
         CASE WHEN function_type IN ('aggregate', 'window') THEN 'aggregate'
              WHEN function_type LIKE 'table%' THEN
                CASE WHEN function_name IN ('range', 'generate_series', 'unnest', 'repeat', 'repeat_row', 'json_each',
                                            'json_tree', 'test_all_types') THEN 'table' ELSE 'state' END
              WHEN function_type = 'macro' THEN 'macro'
              WHEN stability = 'VOLATILE' THEN 'volatile'
              WHEN function_name LIKE 'current%' OR function_name IN ('alias', 'stats', 'vector_type', 'version') THEN 'stable'
              WHEN stability = 'CONSISTENT' THEN 'scalar'
              ELSE 'stable' END,
         CASE WHEN varargs IS NULL THEN len(parameters) ELSE -1 END, macro_definition
    FROM duckdb_functions() WHERE function_type <> 'pragma')sql";

// An integer that may say how large a result is stays small. The functions that are left out show the sign of
// a zero, or how a value is stored.
constexpr std::string_view kDuckdbForms = R"sql(
WITH letters(type, result, argument) AS (VALUES
  ('INTEGER', 'i', 'CAST(i AS INT)'), ('BIGINT', 'i', 'CAST(i AS BIGINT)'), ('DOUBLE', 'r', 'r'), ('VARCHAR', 't', 't'),
  ('DATE', 'd', 'd'), ('BOOLEAN', 'b', 'b'), ('TIMESTAMP', 's', 's'), ('INTERVAL', 'v', 'v'),
  ('ANY[]', 'l', 'l'), ('T[]', 'l', 'l'), ('T', 'i', 'CAST(i AS INT)')),
overloads AS (
  SELECT DISTINCT function_name AS name, result, parameter_types AS types FROM duckdb_functions(), letters
  WHERE function_type = 'scalar' AND stability = 'CONSISTENT' AND return_type = type AND len(parameter_types) BETWEEN 1 AND 3
    AND regexp_full_match(function_name, '[a-z][a-z0-9_]*')
    AND NOT regexp_matches(function_name, '^(signbit|atan2|cot|current|alias|stats|vector_type|typeof|error|hash|icu_|write_|parse_|json|regexp_|like_escape|.*like_escape|list_(distinct|intersect|resize|zip|where|select)|array_)')),
arguments AS (SELECT name, result, types, unnest(types) AS type, generate_subscripts(types, 1) AS place FROM overloads)
SELECT a.result || ': ' || name || '(' || string_agg(CASE WHEN l.result = 'i' AND a.result <> 'i' THEN 'k' ELSE argument END, ', ' ORDER BY place) || ')'
FROM arguments AS a JOIN letters AS l USING (type) GROUP BY name, a.result, types HAVING count(*) = len(types) ORDER BY 1)sql";

std::vector<std::string_view> duckdb_forms() {
  // clang-format off
  return {
      "divide(i, p)", "divide(i, i)", "xor(i, i)", "year(d)", "month(d)", "dayofweek(d)", "last_day(d)", "contains(t, t)",
      "suffix(t, t)", "regexp_matches(t, 'a')", "regexp_matches(t, '^a.*')", "regexp_full_match(t, 'a.?')", "ifnull(x, x)",
      "TRY_CAST(t AS INT)", "TRY_CAST(i AS TINYINT)", "TRY_CAST(r AS SMALLINT)", "TRY_CAST(i AS UTINYINT)",
      "TRY_CAST(n AS DECIMAL(2,1))", "TRY_CAST(t AS DATE)", "TRY_CAST(t AS BOOLEAN)", "TRY_CAST(t AS FLOAT8)",
      // The rare sorts
      "i: year(s)", "i: date_diff('day', s, s)", "v: to_days(k)",
      "l: list_value(i, i)", "l: list_concat(l, l)", "l: list_append(l, i)", "l: list_sort(l)", "l: list_slice(l, p, p)",
      "i: list_extract(l, p)", "i: len(l)", "b: list_contains(l, i)", "b: list_has_any(l, l)",
      "o: CAST(row(CAST(i AS INT), t) AS STRUCT(a INT, b TEXT))", "i: struct_extract(o, 'a')", "i: struct_extract(o, 'a')",
      "t: struct_extract(o, 'b')", "i: enum_code(e)", "e: TRY_CAST(t AS ENUM('b', 'a', 'ab'))", "b: e = t",
      "b: f LIKE t", "b: contains(f, t)", "b: starts_with(f, t)", "f: t COLLATE NOCASE",
      // The optimiser has rules for these comparisons with a constant.
      "i + k < k", "k - i >= k", "i * k <= k", "i * k = k", "i * k IS DISTINCT FROM k", "-i > k", "-r < k", "divide(i, p) = k",
      "CAST(i AS BIGINT) > k", "CAST(i AS FLOAT8) <= 0.5", "CAST(n AS INT) = k", "CAST(r AS INT) <> k",
      "substr(t, 1, p) = 'a'", "b: left(t, p) = 'ab'", "b: left(t, p) <> 'é'", "strpos(t, 'a') = k", "starts_with(t, '')",
      "b: list_contains(list_value(k, k, NULL), i)", "b: list_contains(list_value('a', ''), t)",
      "year(d) = 2020", "year(d) > 1969", "date_trunc('month', d) = DATE '2020-02-29'",
      "date_trunc('month', d) <= DATE '2020-03-01'", "date_trunc('year', d) IS DISTINCT FROM DATE '2020-01-01'",
      "b: date_trunc('day', s) > TIMESTAMP '2020-02-29 12:00:00'", "b: date_trunc('week', s) <> DATE '2020-02-24'",
      "b: CAST(s AS DATE) = DATE '2020-02-29'", "b: CAST(e AS TEXT) IN ('a', 'c')", "b: CAST(e AS TEXT) <> 'b'",
      "least(i, k) < k", "greatest(i, k, i) >= k", "floor(r) >= k", "ceil(r) = k", "round(n) < k", "b: trunc(r) <= k",
      "b: CAST(d AS TIMESTAMP) < TIMESTAMP '2020-02-29 12:00:00'", "b: year(s) <= 2019", "b: year(d) IS DISTINCT FROM 2020",
      "b: s + INTERVAL '1 month' >= TIMESTAMP '2020-02-29 12:00:00'", "b: epoch(s) > k", "b: isoyear(d) = 2020",
      "t: replace(t, 'a', 'a')", "t: regexp_replace(t, '^(a).*$', '\\1')", "b: row(i, t) = row(i, t)",
      "b: row(i, i) <> row(k, k)", "b: row(i, i) IS DISTINCT FROM row(k, i)",
      "b: e < CAST('a' AS ENUM('b', 'a', 'ab'))", "b: contains('ab', t)", "i: TRY(CAST(t AS INT))", "i: TRY(i * 2147483647)",
      // Aggregates
      "sum(i + k)", "sum(i * k)", "i: count_if(c)", "x: first(x)", "x: any_value(x)", "x: mode(x)", "x: arg_max(x, y)",
      "x: arg_min(x, y)", "x: last(x)", "x: quantile_disc(x, 0.5)", "r: median(i)", "l: max(CAST(i AS INT), 2)", "sum(k - i)",
      "l: list(CAST(i AS INT))"};
  // clang-format on
}

constexpr std::string_view kDuckdbUserFunctions = R"sql(
  SELECT function_name, CASE function_type WHEN 'macro' THEN 'macro' ELSE 'state' END, -1, macro_definition
    FROM duckdb_functions() WHERE NOT internal AND function_type LIKE '%macro')sql";

// A temporary table hides another of its name.
constexpr std::string_view kDuckdbSchema = R"sql(
  SELECT CASE schema_name WHEN 'main' THEN database_name ELSE schema_name END, name,
         database_name = 'temp' OR (database_name = current_database() AND schema_name = current_schema() AND
                                    NOT bool_or(database_name = 'temp') OVER (PARTITION BY lower(name))),
         TRUE, rtrim(sql, '; ' || chr(10))
    FROM (SELECT 1 AS turn, table_oid AS oid, database_name, schema_name, table_name AS name, sql FROM duckdb_tables()
          UNION ALL SELECT 2, view_oid, database_name, schema_name, view_name, sql FROM duckdb_views() WHERE NOT internal
          UNION ALL SELECT 3, index_oid, database_name, schema_name, index_name, sql FROM duckdb_indexes())
   ORDER BY turn ASC, oid ASC)sql";

constexpr std::string_view kDuckdbForeignKeys = R"sql(
  SELECT table_name, constraint_column_names[1], referenced_table, referenced_column_names[1]
    FROM duckdb_constraints() WHERE constraint_type = 'FOREIGN KEY' ORDER BY ALL)sql";

/// DuckDB's tests set up their runner's threads, memory, logs and profiles by SQL.
bool is_about_the_runner(std::span<const m::Token> words) {
  if (words.size() < 2 || !words[0].is_any({"SET", "RESET", "PRAGMA", "CALL"})) return false;
  const std::string name =
      m::lower(words[words.size() > 2 && words[1].is_any({"SESSION", "GLOBAL", "LOCAL"}) ? 2 : 1].text);
  // Generated cases and their follow-ups ask for these.
  if (name == "debug_force_external" && words[0].is("RESET")) return false;
  const std::string_view value = words.size() == 4 && words[0].is("SET") ? words[3].text : "";
  if ((name == "threads" && value == "2") || (name == "debug_force_external" && value == "1")) return false;
  return m::mentions_any(
      name, std::to_array<std::string_view>({"threads", "memory", "profil", "logging", "_logs", "metrics",
                                             "verif", "progress_bar", "force_external"}));
}

/// The arrows bind less tightly than OR, as they also make lambdas. With the precedence 0, the parser leaves
/// an expression with one of them opaque.
std::vector<m::Operator> duckdb_operators() {
  std::vector<m::Operator> all = {{"->", 0}, {"->>", 0}, {"//", 8}, {"**", 9}};
  const std::span standard = m::standard_language().syntax.operators;
  all.insert(all.begin(), standard.begin(), standard.end());
  return all;
}

/// These are the words that duckdb_keywords() calls reserved, or keeps for types and functions, in some
/// release. EXPORT_STATE after a call is no alias either.
constexpr auto kDuckdbKeywords = std::to_array<std::string_view>(
    {"ANALYSE",       "ANALYZE",      "ANTI",        "ANY",       "ARRAY",   "ASOF",     "ASYMMETRIC",
     "AUTHORIZATION", "BINARY",       "BOTH",        "COLLATION", "COLUMN",  "COLUMNS",  "CONCURRENTLY",
     "DESCRIBE",      "EXPORT_STATE", "FETCH",       "FOR",       "FREEZE",  "ILIKE",    "INITIALLY",
     "LAMBDA",        "LATERAL",      "LEADING",     "OFFSET",    "ONLY",    "OVERLAPS", "PIVOT",
     "PLACING",       "POSITIONAL",   "QUALIFY",     "SEMI",      "SHOW",    "SIMILAR",  "SOME",
     "SUMMARIZE",     "SYMMETRIC",    "TABLESAMPLE", "TRAILING",  "UNPIVOT", "VARIADIC", "VERBOSE",
     "WITH"});

/// `/` gives a double, even for exact operands.
m::Type duckdb_type_of(const m::Node& expression, const m::Analysis& analysis) {
  const m::Type type = m::type_with_sort(expression, analysis);
  return expression.is(m::Kind::binary, "/") && is_number(type.sort) ? m::Type{.sort = m::Sort::real} : type;
}

}  // namespace

const m::Language& duckdb_language() {
  static const std::vector<m::Operator> kOperators = duckdb_operators();
  static const m::Language kLanguage = [] {
    m::Language language = m::standard_language();
    language.name = "duckdb";
    language.syntax.keywords = kDuckdbKeywords;
    language.syntax.operators = kOperators;
    language.functions_query = kDuckdbFunctions;
    language.user_functions_query = kDuckdbUserFunctions;
    language.schema_query = kDuckdbSchema;
    language.foreign_keys_query = kDuckdbForeignKeys;
    language.passes_over = is_about_the_runner;
    language.internal_prefix = "duckdb_";
    language.row_addresses = {"rowid"};
    language.folding_collations = {{"NOCASE", "lower"}, {"NOACCENT", "strip_accents"}};
    language.types.type_of = duckdb_type_of;
    std::ranges::copy(duckdb_forms(), std::back_inserter(language.types.forms));
    language.types.rare_types = m::standard_time_types();
    language.types.rare_types.back().index_methods = {};
    language.types.rare_types.insert(
        language.types.rare_types.end(),
        {{.sort = m::Sort::list,
          .name = "INT[]",
          .values = {"'[1]'", "'[]'", "'[1, NULL]'", "'[1, 2]'", "'[NULL]'", "'[2, 1, 1]'"},
          .index_methods = {}},
         {.sort = m::Sort::record,
          .name = "STRUCT(a INT, b TEXT)",
          .values = {"'{a: 1, b: a}'", "'{a: 1, b: NULL}'", "'{a: NULL, b: a}'", "'{a: 0, b: b}'",
                     "'{a: NULL, b: NULL}'"},
          .index_methods = {}},
         {m::Sort::enumeration, "ENUM('b', 'a', 'ab')", {"'a'", "'b'", "'ab'"}},
         {m::Sort::collated_text, "TEXT", {"'a'", "'A'", "'b'", "'B'", "'aB'", "'Ab'", "''"}, "NOCASE"}});
    language.forms_query = kDuckdbForms;
    language.probes.insert(
        language.probes.end(),
        {{m::OptionalSyntax::qualify, "QUALIFY", "SELECT 1 QUALIFY count(*) OVER () = 1"},
         {m::OptionalSyntax::semi_join, "SEMI and ANTI JOIN",
          "SELECT * FROM (SELECT 1 AS a) AS t ANTI JOIN (SELECT 2 AS b) AS u ON a = b"},
         {m::OptionalSyntax::asof_join, "ASOF JOIN",
          "SELECT * FROM (SELECT 1 AS a) AS t ASOF JOIN (SELECT 2 AS b) AS u ON a >= b"},
         {m::OptionalSyntax::any_windowed_aggregate, "DISTINCT and ORDER BY in a window's aggregate",
          "SELECT list(DISTINCT a ORDER BY a) OVER () FROM (SELECT 1 AS a) AS t"},
         {m::OptionalSyntax::ignore_nulls, "IGNORE NULLS", "SELECT lag(1 IGNORE NULLS) OVER ()"}});
    // A vector has 2,048 rows, and a row group 122,880. Only an attached database can be compressed in
    // memory.
    language.generation.series_lengths = {2'100, 2'100, 2'100, 4'200, 4'200, 6'500, 6'500, 125'000};
    language.generation.large_table_scripts = {"ATTACH ':memory:' AS packed (COMPRESS); USE packed",
                                               "ATTACH ':memory:' AS packed (COMPRESS); USE packed",
                                               "SET threads = 2"};
    language.generation.queries_per_case = 20;
    language.generation.maintenance = {"CHECKPOINT", "CHECKPOINT", "VACUUM"};
    language.types.own_types = {{m::Sort::integer, " TINYINT HUGEINT UTINYINT USMALLINT UINTEGER UBIGINT "}};
    // In PostgreSQL, the function of this name returns rows.
    language.types.own_functions = {{m::Sort::boolean, " regexp_matches "}};
    language.types.type_function = "typeof";
    // DuckDB lacks `standard_rows`: its rows compare as structs do, in which NULL is a value like any other.
    language.capabilities = {m::Capability::alter_table,
                             m::Capability::planner_switches,
                             m::Capability::rounded_averages,
                             m::Capability::bounded_decimals,
                             m::Capability::infinite_quotients,
                             m::Capability::grouping_sets,
                             m::Capability::prepared_statements,
                             m::Capability::folding_collations,
                             m::Capability::standard_functions,
                             m::Capability::implicit_lateral,
                             m::Capability::prepared_queries,
                             m::Capability::merge,
                             m::Capability::returning};
    language.column_types = {"INT",          "INT",    "INT",  "BIGINT", "SMALLINT", "TINYINT", "HUGEINT",
                             "DECIMAL(8,2)", "FLOAT8", "TEXT", "TEXT",   "TEXT",     "DATE",    "BOOLEAN"};
    language.main_schema = "memory";
    language.temp_schema = "temp";
    language.unmodelled_settings = {"collation", "default_order", "implicit_casting"};
    language.optimizer_off = {"PRAGMA disable_optimizer"};
    language.optimizer_on = {"PRAGMA enable_optimizer"};
    language.switches_query = kDuckdbSwitches;
    language.listing_switch = "SET disabled_optimizers = '";
    return language;
  }();
  return kLanguage;
}

}  // namespace emifuzz::oracles::sql
