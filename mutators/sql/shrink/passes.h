#pragma once

#include <functional>

#include "mutators/sql/shrink/candidate.h"

namespace emifuzz::mutators::sql {

using StillFails = std::function<bool(const Candidate&)>;

/// Shrinks until no single edit helps, or until `should_stop`. Only candidates of lower complexity are tried.
Candidate shrink(Candidate current, const Language& language, const StillFails& still_fails,
                 const std::function<bool()>& should_stop);

/// Gives canonical names (t0, v0, i0, c0, a0) in order of appearance, and drops the aliases and qualifiers
/// that are not needed, as far as the failure stays.
Candidate with_canonical_names(Candidate current, const Language& language, const StillFails& still_fails);

}  // namespace emifuzz::mutators::sql
