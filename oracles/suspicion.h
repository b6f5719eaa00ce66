#pragma once

#include <vector>

#include "oracles/domain.h"
#include "targets/coverage/binary.h"

namespace emifuzz::oracles {

/// Records which blocks of a target ran in each of many checks. A block counts if either side ran it, since
/// nothing tells which side went wrong.
struct Spectrum {
  /// A block is watched until this many checks have run it, violating ones first. It is then no suspect.
  unsigned times = 0;
  /// The reduced failure comes first. A block that it does not run is no suspect.
  std::vector<targets::coverage::Blocks> violating;
  std::vector<targets::coverage::Blocks> holding;
};

/// Returns the few functions whose blocks have the highest Ochiai score.
std::vector<Suspect> rank_suspects(const Spectrum& spectrum, const targets::coverage::Binary& binary);

}  // namespace emifuzz::oracles
