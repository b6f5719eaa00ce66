#pragma once

#include <vector>

#include "mutators/c/analysis/effects.h"
#include "mutators/c/program.h"

namespace emifuzz::mutators::c {

/// The places where two correct builds of a program may come to differ, as far as its text shows. A hazard
/// whose node is a function's body is about reaching the end of that body.
std::vector<Hazard> find_hazards(const Program& program, const EffectAnalysis& effects);

/// Whether the value of a call is thrown away.
bool is_discarded(const Program& program, NodeId call);

/// The reasons why it may mean something else on another machine, even one with integers like ours.
std::vector<Hazard> find_portability_hazards(const Program& program);

}  // namespace emifuzz::mutators::c
