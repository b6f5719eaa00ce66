#pragma once

#include "oracles/sql/check/relation.h"
#include "oracles/sql/database.h"
#include "oracles/suspicion.h"

namespace emifuzz::oracles::sql {

/// The groups that hold are the same step on sources that are one edit smaller than the reduced one.
/// `judging` derives them, and `watched` runs nothing but their scripts.
Spectrum spectrum_of(const Failure& reduced, const Failure& first, Database& judging,
                     const m::Dialect& dialect, targets::sql::Engine& watched,
                     const targets::sql::Limits& limits);

}  // namespace emifuzz::oracles::sql
