#include "oracles/sql/engines/duckdb/language.h"

#include <algorithm>
#include <array>

#include "mutators/sql/languages/standard.h"
#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/syntax/lexer.h"

namespace emifuzz::oracles::sql {

namespace m = mutators::sql;

namespace {

constexpr std::string_view kDuckdbSwitches = R"sql(
  SELECT name, 'SET ' || name || ' = ' || other, 'RESET ' || name FROM (VALUES
    ('prefer_range_joins', 'true'), ('merge_join_threshold', '0'), ('nested_loop_join_threshold', '0'),
    ('perfect_ht_threshold', '0'), ('index_scan_max_count', '0'), ('debug_window_mode', 'separate')
  ) AS settings(name, other)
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
  return std::ranges::any_of(std::array{"threads", "memory", "profil", "logging", "_logs", "metrics", "verif",
                                        "progress_bar", "force_external"},
                             [&](std::string_view part) { return m::mentions(name, part); });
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
    language.types.forms.insert(
        language.types.forms.end(),
        {"divide(i, p)", "divide(i, i)", "xor(i, i)", "year(d)", "month(d)", "dayofweek(d)", "last_day(d)",
         "contains(t, t)", "suffix(t, t)", "regexp_matches(t, 'a')", "regexp_matches(t, '^a.*')",
         "regexp_full_match(t, 'a.?')", "ifnull(x, x)"});
    language.types.own_types = {{m::Sort::integer, " TINYINT HUGEINT UTINYINT USMALLINT UINTEGER UBIGINT "}};
    // In PostgreSQL, the function of this name returns rows.
    language.types.own_functions = {{m::Sort::boolean, " regexp_matches "}};
    language.types.type_function = "typeof";
    // DuckDB lacks `standard_rows`: its rows compare as structs do, in which NULL is a value like any other.
    language.capabilities = {m::Capability::alter_table,         m::Capability::planner_switches,
                             m::Capability::rounded_averages,    m::Capability::bounded_decimals,
                             m::Capability::infinite_quotients,  m::Capability::grouping_sets,
                             m::Capability::prepared_statements, m::Capability::folding_collations,
                             m::Capability::standard_functions,  m::Capability::implicit_lateral};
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
