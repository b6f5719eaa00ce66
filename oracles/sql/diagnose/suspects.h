#pragma once

#include "oracles/sql/check/relation.h"
#include "oracles/sql/database.h"
#include "oracles/suspicion.h"

namespace emifuzz::oracles::sql {

/// Collects the blocks of the failure, and of the same step on sources that are one edit smaller and hold.
/// `judging` derives those, and `watched`, the engine of `observed`, runs nothing but their scripts.
Spectrum spectrum_of(const Failure& reduced, const Failure& first, Database& judging,
                     const m::Dialect& dialect, targets::sql::Engine& watched, Database observed);

}  // namespace emifuzz::oracles::sql
