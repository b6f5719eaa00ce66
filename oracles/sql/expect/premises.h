#pragma once

#include <string_view>

#include "oracles/sql/check/relation.h"
#include "oracles/sql/database.h"

namespace emifuzz::oracles::sql {

/// Says whether the set-up may have broken an invariant that the engine does not enforce. Even corruption
/// would then be no fault of the engine's.
bool is_tampered_with(Database& database);

/// Every relation presumes that each of its queries has one right result on this data. This says why one may
/// not, or nothing if all do. It does not look at what the queries returned.
std::string_view unmet_premise(const Experiment& experiment, Database& database);

/// Runs a query whose answer we will rely on, with the engine's optimiser switched off.
Result query_unoptimized(const std::string& sql, Database& database);

}  // namespace emifuzz::oracles::sql
