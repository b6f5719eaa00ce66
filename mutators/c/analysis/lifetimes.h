#pragma once

#include <vector>

#include "mutators/c/analysis/effects.h"

namespace emifuzz::mutators::c {

/// Returns the assignments by which a pointer may outlive an object whose end ASan does not see. Clang marks
/// the end neither of a compound literal, nor of a variable in a function whose jumps may pass it by.
std::vector<Hazard> lifetime_hazards(const Program& program, const EffectAnalysis& effects);

}  // namespace emifuzz::mutators::c
