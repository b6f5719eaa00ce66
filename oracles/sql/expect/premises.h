#pragma once

#include <cstdint>
#include <string_view>

#include "oracles/sql/check/relation.h"
#include "oracles/sql/database.h"

namespace emifuzz::oracles::sql {

/// Says whether the set-up may have broken an invariant that the engine does not enforce. Even corruption
/// would then be no fault of the engine's.
bool is_tampered_with(Database& database);

/// The probes of the data run without optimisations after a mismatch, as the optimiser may be what is wrong.
enum class Probing : std::uint8_t { unoptimized, optimized };

inline constexpr std::string_view kTampered = "the script may break what the engine takes on trust";

/// Every relation presumes that each of its queries has one right result on this data. This says why one may
/// not, or nothing if all do. It does not look at what the queries returned.
m::Hazard unmet_premise(const Experiment& experiment, Database& database, const m::FunctionCatalog& functions,
                        Probing probing = Probing::unoptimized);

/// Runs a query whose answer we will rely on, with the engine's optimiser switched off.
Result query_unoptimized(const std::string& sql, Database& database);

}  // namespace emifuzz::oracles::sql
