#include "oracles/sql/engines/duckdb/language.h"

#include <array>

#include "mutators/sql/languages/standard.h"
#include "mutators/sql/meaning/analysis.h"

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

// A table function stands only in FROM, apart from unnest.
constexpr std::string_view kDuckdbFunctions = R"sql(
  SELECT DISTINCT function_name,
      CASE WHEN database_name <> 'system' THEN 'user' WHEN function_type IN ('aggregate', 'window') THEN 'aggregate'
        WHEN function_type = 'table' THEN 'set' WHEN function_type = 'macro' THEN 'macro'
        WHEN stability = 'CONSISTENT' THEN 'scalar' WHEN stability = 'VOLATILE' THEN 'volatile' ELSE 'stable' END,
      CASE WHEN varargs IS NULL THEN len(parameters) ELSE -1 END
    FROM duckdb_functions()
    WHERE function_type IN ('scalar', 'aggregate', 'window', 'macro') OR function_name = 'unnest')sql";

/// These are the words that duckdb_keywords() calls reserved, or keeps for types and functions, in some
/// release.
constexpr auto kDuckdbKeywords = std::to_array<std::string_view>(
    {"ANALYSE",       "ANALYZE",  "ANTI",    "ANY",       "ARRAY",     "ASOF",      "ASYMMETRIC",
     "AUTHORIZATION", "BINARY",   "BOTH",    "COLLATION", "COLUMN",    "COLUMNS",   "CONCURRENTLY",
     "DESCRIBE",      "FETCH",    "FREEZE",  "ILIKE",     "INITIALLY", "LAMBDA",    "LATERAL",
     "LEADING",       "OFFSET",   "ONLY",    "OVERLAPS",  "PIVOT",     "PLACING",   "POSITIONAL",
     "QUALIFY",       "SEMI",     "SHOW",    "SIMILAR",   "SOME",      "SUMMARIZE", "SYMMETRIC",
     "TABLESAMPLE",   "TRAILING", "UNPIVOT", "VARIADIC",  "VERBOSE"});

/// `/` gives a double, even for exact operands.
m::Type duckdb_type_of(const m::Node& expression, const m::Analysis& analysis) {
  const m::Type type = m::type_with_sort(expression, analysis);
  return expression.is(m::Kind::binary, "/") && is_number(type.sort) ? m::Type{.sort = m::Sort::real} : type;
}

}  // namespace

const m::Language& duckdb_language() {
  static const m::Language kLanguage = [] {
    m::Language language = m::standard_language();
    language.name = "duckdb";
    language.syntax.keywords = kDuckdbKeywords;
    language.functions_query = kDuckdbFunctions;
    language.types.type_of = duckdb_type_of;
    language.types.forms.insert(
        language.types.forms.end(),
        {"divide(i, p)", "divide(i, i)", "xor(i, i)", "year(d)", "month(d)", "dayofweek(d)", "last_day(d)",
         "contains(t, t)", "suffix(t, t)", "regexp_matches(t, 'a')", "regexp_matches(t, '^a.*')",
         "regexp_full_match(t, 'a.?')", "ifnull(x, x)"});
    language.types.own_types = {{m::Sort::integer, " TINYINT HUGEINT UTINYINT USMALLINT UINTEGER UBIGINT "}};
    language.types.type_function = "typeof";
    // DuckDB lacks `standard_rows`: its rows compare as structs do, in which NULL is a value like any other.
    language.capabilities = {m::Capability::alter_table, m::Capability::planner_switches,
                             m::Capability::rounded_averages, m::Capability::bounded_decimals,
                             m::Capability::infinite_quotients};
    language.column_types = {"INT",          "INT",    "INT",  "BIGINT", "SMALLINT", "TINYINT", "HUGEINT",
                             "DECIMAL(8,2)", "FLOAT8", "TEXT", "TEXT",   "TEXT",     "DATE",    "BOOLEAN"};
    language.main_schema = "memory";
    language.temp_schema = "temp";
    language.unmodelled_settings = {"collation", "schema", "default_order", "implicit_casting",
                                    "multiple_rows"};
    language.optimizer_off = {"PRAGMA disable_optimizer"};
    language.optimizer_on = {"PRAGMA enable_optimizer"};
    language.switches_query = kDuckdbSwitches;
    language.listing_switch = "SET disabled_optimizers = '";
    return language;
  }();
  return kLanguage;
}

}  // namespace emifuzz::oracles::sql
