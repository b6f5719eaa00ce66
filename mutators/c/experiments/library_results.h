#pragma once

#include <vector>

#include "mutators/c/step.h"

namespace emifuzz::mutators::c {

/// Steps that cut the results of `strcmp`, `isalpha` and their like down to what the library promises, where
/// the program may use more of them. They need GNU C.
std::vector<Step> keep_to_promises(const Program& program);

}  // namespace emifuzz::mutators::c
