#pragma once

#include <optional>
#include <string>

#include "mutators/c/probes.h"
#include "oracles/c/workbench.h"

namespace emifuzz::oracles::c {

/// What the reference says of a whole program.
struct Truth {
  /// Why no verdict can rest on it. The rest is then unset.
  std::optional<cc::Objection> objection;
  Behaviour behaviour;
  lang::Profile profile;
  /// Ample for a correct build of it to run.
  double run_seconds = 0;
};

/// Runs a program under UBSan, ASan and MSan, and weighs its hazards against what ran. Throws
/// `std::runtime_error` if the reference itself gives out.
Truth establish_truth(const Workbench& bench, const lang::Program& program);

/// Of one quick run that vouches for nothing; empty if the program does not run.
lang::Profile take_profile(const Workbench& bench, const lang::Program& program, lang::ProbeDepth depth);

/// "name:line: cause".
std::string refusal_line(const std::string& name, const cc::Objection& objection);

}  // namespace emifuzz::oracles::c
