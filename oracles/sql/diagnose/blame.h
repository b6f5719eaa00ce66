#pragma once

#include "oracles/sql/check/script.h"

/// These functions look for the optimisation, setting or index that a failing script needs.
namespace emifuzz::oracles::sql {

/// Runs the script once these settings come before it.
Observation run_with(Script script, const std::vector<std::string>& settings, Database& database);
bool holds_with(const Script& script, const std::vector<std::string>& settings, Database& database);
/// Returns "index i0" or the like, or nothing.
std::string blamed_index(const Script& script, Database& database);
/// Returns `Diagnosis::blame`.
std::string blame_for(const Script& script, Database& database, const m::Dialect& dialect);

}  // namespace emifuzz::oracles::sql
