#pragma once

#include <vector>

#include "mutators/c/analysis/effects.h"
#include "mutators/c/program.h"

namespace emifuzz::mutators::c {

/// Returns the places where two correct builds of a program may come to differ, as far as its text shows. A
/// hazard whose node is a function's body is about reaching the end of that body.
std::vector<Hazard> find_hazards(const Program& program, const EffectAnalysis& effects);

bool is_discarded(const Program& program, NodeId call);

/// Returns the reasons why a program may mean something else on another machine with the same integers.
std::vector<Hazard> find_portability_hazards(const Program& program);

/// Tells whether a node is a pointer, or an array that becomes one.
inline bool is_address(const Node& node) {
  return node.type.category == TypeClass::pointer || node.type.category == TypeClass::array;
}

}  // namespace emifuzz::mutators::c
