#pragma once

#include <string>
#include <vector>

#include "mutators/c/program.h"

namespace emifuzz::mutators::c {

/// Returns the coarse traits of a reduced program, sorted: "loop", "shift", "bit-field". Finer ones would
/// tell apart two cases of one bug.
std::vector<std::string> shape_of(const Program& program);

}  // namespace emifuzz::mutators::c
