#pragma once

#include <vector>

#include "mutators/c/analysis/effects.h"
#include "mutators/c/program.h"

namespace emifuzz::mutators::c {

/// Every reason, short of running it, why two correct compilers may disagree on a program. A hazard whose
/// node is a function's body is about reaching the end of that body.
std::vector<Hazard> find_hazards(const Program& program, const EffectAnalysis& effects);

/// The reasons why it may mean something else on another machine, even one with integers like ours.
std::vector<Hazard> find_portability_hazards(const Program& program);

}  // namespace emifuzz::mutators::c
