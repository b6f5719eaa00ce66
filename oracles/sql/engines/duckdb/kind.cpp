#include "oracles/sql/engine_kind.h"
#include "oracles/sql/engines/duckdb/language.h"
#include "oracles/sql/engines/duckdb/user_data.h"
#include "oracles/sql/engines/watched_engine.h"
#include "targets/duckdb/engine.h"
#include "targets/sql/isolated_engine.h"

namespace emifuzz::oracles::sql {
namespace {

/// DuckDB plans even a prepared query anew, so a follow-up costs as much as a new source. Most of its bugs
/// show in the source alone or with the optimiser off, so the time goes to more sources.
WorkLimits duckdb_work_limits() {
  WorkLimits limits = kTimedWorkLimits;
  limits.plans_per_query = 2;
  limits.other_row_sets = 1;
  return limits;
}

Release load(const DomainOptions& options) {
  const auto library = targets::duckdb::Library::load(options.release.value_or(""));
  const std::string version = library.library_version();
  return {.info = {"duckdb", version.substr(version.starts_with('v') ? 1 : 0), library.path},
          .open_engine = std::bind_front(
              WatchedEngine<targets::duckdb::Engine, targets::duckdb::Library>::open_on, library),
          .watched_library = library.path};
}

}  // namespace

const EngineKind& duckdb_kind() {
  static const EngineKind kKind = {
      .title = "DuckDB",
      .traits = {.language = duckdb_language(),
                 .restoration = {.error_ends_transaction = true},
                 .work_limits = duckdb_work_limits()},
      .load = load,
      .remedy = "name a libduckdb.so with --lib",
      // The library runs on one thread here, and some bugs need that.
      .shell =
          {.usage = "duckdb -cmd 'SET threads = 1' < repro.sql",
           .runner =
               "# DUCKDB names another shell.\n"
               R"(run() { "${DUCKDB:-duckdb}" -batch -init /dev/null -csv -noheader -nullvalue '(null)' -cmd 'SET threads = 1' :memory:; })",
           .echo = ".print {}",
           .faults = "INTERNAL Error",
           .refusals = "Error: "},
      .configuration_query =
          "SELECT 'commit ' || source_id || ', ' || platform || ', through the C API' FROM pragma_version(), "
          "pragma_platform()",
      .read_user_data = read_duckdb_data};
  return kKind;
}

}  // namespace emifuzz::oracles::sql
