#pragma once

#include <optional>
#include <span>

#include "corpus/finding_store.h"

/// These functions say how likely it is that findings have one cause. They touch no file.
namespace emifuzz::fuzzer::triage {

using Members = std::span<const corpus::StoredFinding>;

/// Two sets of findings are one group if their `linkage` is at least this.
inline constexpr double kSameCause = 0.54;

/// Returns about 1 for two sets of one cause, and about 0 for others. Findings that have blocks of one binary
/// are compared by those. All others are compared by their stacks, errors, cures and buckets. The result is 0
/// if some release fails one set and passes the other.
double linkage(Members left, Members right);

/// Returns the blocks that nearly all members have, and the cures that all have. Returns nothing if those are
/// too few to recognise their cause.
std::optional<corpus::Clues> core_of(Members members);

}  // namespace emifuzz::fuzzer::triage
