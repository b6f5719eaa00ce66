#include "oracles/sql/engines/postgres/language.h"

#include <array>

#include "mutators/sql/languages/standard.h"

namespace emifuzz::oracles::sql {

namespace m = mutators::sql;

namespace {

// A join method that is switched off is still taken where no other can do the job.
constexpr std::string_view kPostgresSwitches = R"sql(
  SELECT name, 'SET ' || name || ' = ' || other, 'RESET ' || name FROM (
    SELECT name, CASE boot_val WHEN 'on' THEN 'off' ELSE 'on' END AS other
      FROM pg_settings WHERE name LIKE 'enable\_%' AND context = 'user' AND name NOT LIKE '%partition%'
        AND name NOT LIKE '%parallel%' AND name NOT IN ('enable_async_append', 'enable_gathermerge', 'enable_tidscan')
    UNION ALL VALUES ('join_collapse_limit', '1'), ('from_collapse_limit', '1'), ('geqo_threshold', '2'),
      ('constraint_exclusion', 'on'), ('random_page_cost', '0.01'), ('cpu_tuple_cost', '10'),
      ('cpu_operator_cost', '1'), ('enable_seqscan', 'off'), ('enable_seqscan', 'off'), ('enable_hashjoin', 'off')
  ) AS switches ORDER BY name)sql";

constexpr std::string_view kPostgresFunctions = R"sql(
  SELECT DISTINCT CAST(proname AS TEXT),
      CASE WHEN pronamespace <> CAST('pg_catalog' AS regnamespace) THEN 'user' WHEN proretset THEN 'set'
        WHEN prokind IN ('a', 'w') THEN 'aggregate' WHEN provolatile = 'i' THEN 'scalar'
        WHEN provolatile = 's' THEN 'stable' ELSE 'volatile' END,
      CASE WHEN provariadic = 0 AND pronargdefaults = 0 THEN pronargs ELSE -1 END
    FROM pg_proc WHERE pg_function_is_visible(oid))sql";

/// Appendix C of PostgreSQL's manual calls these reserved. Some, such as USER, are functions without
/// parentheses.
constexpr auto kPostgresKeywords = std::to_array<std::string_view>(
    {"ANALYSE",      "ANALYZE",        "ANY",          "ARRAY",       "ASYMMETRIC",   "AUTHORIZATION",
     "BINARY",       "BOTH",           "COLLATION",    "COLUMN",      "CONCURRENTLY", "CURRENT_CATALOG",
     "CURRENT_ROLE", "CURRENT_SCHEMA", "CURRENT_USER", "FETCH",       "FREEZE",       "GRANT",
     "ILIKE",        "INITIALLY",      "LATERAL",      "LEADING",     "LOCALTIME",    "LOCALTIMESTAMP",
     "OFFSET",       "ONLY",           "OVERLAPS",     "PLACING",     "SESSION_USER", "SIMILAR",
     "SOME",         "SYMMETRIC",      "SYSTEM_USER",  "TABLESAMPLE", "TRAILING",     "USER",
     "VARIADIC",     "VERBOSE"});

}  // namespace

const m::Language& postgres_language() {
  static const m::Language kLanguage = [] {
    m::Language language = m::standard_language();
    language.name = "postgres";
    language.syntax.keywords = kPostgresKeywords;
    language.syntax.folds_names = true;
    language.functions_query = kPostgresFunctions;
    language.types.forms.insert(language.types.forms.end(), {"i / p", "i / nullif(i, 0)", "n % p"});
    language.types.own_types = {{m::Sort::integer, " SERIAL BIGSERIAL "}};
    language.types.type_function = "pg_typeof";
    language.capabilities = {m::Capability::alter_table, m::Capability::standard_rows,
                             m::Capability::planner_switches, m::Capability::row_estimates,
                             m::Capability::loose_internal_errors};
    language.column_types = {"INT",    "INT",  "INT",  "BIGINT",      "SMALLINT", "DECIMAL(8,2)", "NUMERIC",
                             "FLOAT8", "TEXT", "TEXT", "VARCHAR(20)", "DATE",     "BOOLEAN"};
    language.main_schema = "public";
    language.temp_schema = "pg_temp";
    language.unmodelled_settings = {"collation",    "schema",    "null_equals",
                                    "float_digits", "datestyle", "conforming_strings"};
    for (const std::string setting :
         {"join_collapse_limit", "from_collapse_limit", "enable_indexscan", "enable_bitmapscan",
          "enable_hashjoin", "enable_mergejoin", "enable_hashagg"}) {
      language.optimizer_off.push_back("SET " + setting + (setting.ends_with("limit") ? " = 1" : " = off"));
      language.optimizer_on.push_back("RESET " + setting);
    }
    language.switches_query = kPostgresSwitches;
    return language;
  }();
  return kLanguage;
}

}  // namespace emifuzz::oracles::sql
