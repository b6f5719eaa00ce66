#include "mutators/sql/languages/language.h"

namespace emifuzz::mutators::sql {
namespace {

constexpr std::string_view kDuckdbSwitches = R"sql(
  SELECT name, 'SET ' || name || ' = ' || other, 'RESET ' || name FROM (VALUES
    ('prefer_range_joins', 'true'), ('merge_join_threshold', '0'), ('nested_loop_join_threshold', '0'),
    ('perfect_ht_threshold', '0'), ('index_scan_max_count', '0'), ('debug_window_mode', 'separate')
  ) AS settings(name, other)
  UNION ALL SELECT name, 'SET disabled_optimizers = ''' || name || '''', 'RESET disabled_optimizers'
    FROM duckdb_optimizers() WHERE name <> 'extension')sql";

}  // namespace

const Language& duckdb_language() {
  static const Language kLanguage = {
      .name = "duckdb",
      .is_typed = true,
      .column_types = {"INT", "INT", "INT", "BIGINT", "SMALLINT", "TINYINT", "HUGEINT", "DECIMAL(8,2)",
                       "FLOAT8", "TEXT", "TEXT", "TEXT", "DATE", "BOOLEAN"},
      .forms = standard_forms_and({"divide(i, p)", "divide(i, i)", "xor(i, i)", "year(d)", "month(d)",
                                   "dayofweek(d)", "last_day(d)", "contains(t, t)", "suffix(t, t)",
                                   "regexp_matches(t, 'a')", "regexp_matches(t, '^a.*')",
                                   "regexp_full_match(t, 'a.?')", "ifnull(x, x)"}),
      .type_of = "typeof",
      // Rows compare as structs do, in which NULL is a value like any other.
      .has_standard_rows = false,
      .divides_in_kind = false,
      .main_schema = "memory",
      .temp_schema = "temp",
      .begin = "BEGIN",
      .roll_back = {"ROLLBACK"},
      .optimizer_off = {"PRAGMA disable_optimizer"},
      .optimizer_on = {"PRAGMA enable_optimizer"},
      .switches_query = kDuckdbSwitches,
      .listing_switch = "SET disabled_optimizers = '"};
  return kLanguage;
}

}  // namespace emifuzz::mutators::sql
