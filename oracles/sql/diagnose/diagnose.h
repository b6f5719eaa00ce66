#pragma once

#include <string>

#include "oracles/domain.h"
#include "oracles/sql/check/judge.h"
#include "oracles/suspicion.h"

namespace emifuzz::oracles::sql {

/// Returns the `Failure::signature` of a wrong result that is not yet reduced.
std::string cheap_signature(const Script& script, const Node& query, Database& database);

Diagnosis diagnose(const Failure& failure, Database& database, const m::Dialect& dialect);

/// Collects the blocks of the failure, and of the same step on sources that are one edit smaller and hold.
/// `judging` derives those, and `watched`, the engine of `observed`, runs nothing but their scripts.
Spectrum spectrum_of(const Failure& reduced, const Failure& first, Database& judging,
                     const m::Dialect& dialect, targets::sql::Engine& watched, Database observed);

}  // namespace emifuzz::oracles::sql
