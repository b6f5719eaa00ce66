#pragma once

#include <optional>
#include <span>

#include "corpus/finding_store.h"

/// These functions say how likely it is that findings have one cause. They touch no file.
namespace emifuzz::fuzzer::triage {

using Members = std::span<const corpus::StoredFinding>;

/// Two sets of findings are one group if their `linkage` is at least this.
inline constexpr double kSameCause = 0.28;

/// Returns a number from 0 to 1. Findings with blocks of one binary are compared by those, and others by
/// their stacks, cures and buckets.
double similarity(const corpus::Finding& left, const corpus::Finding& right);

/// Returns the mean of two averages: that over all pairs, and that over the best partners of the smaller
/// set's findings. The first alone would split a bug with many forms, and the second would chain unlike bugs
/// together. It is 0 if some release fails one set and passes the other.
double linkage(Members left, Members right);

/// Returns the blocks and cures that all members have, if these are enough to recognise their cause.
std::optional<corpus::Clues> core_of(Members members);

}  // namespace emifuzz::fuzzer::triage
