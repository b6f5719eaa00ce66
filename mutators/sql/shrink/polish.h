#pragma once

#include "mutators/sql/shrink/passes.h"

namespace emifuzz::mutators::sql {

/// Gives canonical names (t0, v0, i0, c0, a0) in order of appearance, and drops the aliases and qualifiers
/// that are not needed, as far as the failure stays.
Specimen polish(Specimen specimen, const StillFails& still_fails);

}  // namespace emifuzz::mutators::sql
