#pragma once

#include <span>
#include <string>
#include <vector>

#include "mutators/c/frontend/parse.h"

namespace emifuzz::mutators::c {

/// Returns for each unit why it is not worth a build, or "" if it is: it does not compile, or its text shows
/// that correct builds could differ. Each unit is whole lines, and has names of its own.
std::vector<std::string> screen_units(std::span<const std::string> units, const ParseOptions& options);

}  // namespace emifuzz::mutators::c
