#pragma once

#include <vector>

#include "oracles/domain.h"
#include "targets/coverage/binary.h"

namespace emifuzz::oracles {

/// Records which blocks of a target ran in each group of runs. A group is a source with its follow-ups:
/// nothing tells which of those went wrong, so a block counts if any of them ran it.
struct Spectrum {
  /// A block need be reported for only so many groups, if the violating ones come first. One that is reported
  /// that often is no suspect.
  unsigned times = 0;
  /// The reduced failure comes first. A block that it does not run is no suspect.
  std::vector<targets::coverage::Blocks> violating;
  std::vector<targets::coverage::Blocks> holding;
};

/// Returns the few functions whose blocks have the highest Ochiai score.
std::vector<Suspect> rank_suspects(const Spectrum& spectrum, const targets::coverage::Binary& binary);

}  // namespace emifuzz::oracles
