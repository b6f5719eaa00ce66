#include "mutators/sql/languages/language.h"

namespace emifuzz::mutators::sql {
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

}  // namespace

const Language& postgres_language() {
  static const Language kLanguage = {
      .name = "postgres",
      .is_typed = true,
      .column_types = {"INT", "INT", "INT", "BIGINT", "SMALLINT", "DECIMAL(8,2)", "NUMERIC", "FLOAT8", "TEXT",
                       "TEXT", "VARCHAR(20)", "DATE", "BOOLEAN"},
      .forms = standard_forms_and({"i / p", "i / nullif(i, 0)", "n % p"}),
      .type_of = "pg_typeof",
      .main_schema = "public",
      .temp_schema = "pg_temp",
      .begin = "BEGIN",
      .roll_back = {"ROLLBACK"},
      .optimizer_off = {"SET join_collapse_limit = 1", "SET from_collapse_limit = 1",
                        "SET enable_indexscan = off", "SET enable_bitmapscan = off",
                        "SET enable_hashjoin = off", "SET enable_mergejoin = off",
                        "SET enable_hashagg = off"},
      .optimizer_on = {"RESET join_collapse_limit", "RESET from_collapse_limit", "RESET enable_indexscan",
                       "RESET enable_bitmapscan", "RESET enable_hashjoin", "RESET enable_mergejoin",
                       "RESET enable_hashagg"},
      .switches_query = kPostgresSwitches};
  return kLanguage;
}

}  // namespace emifuzz::mutators::sql
