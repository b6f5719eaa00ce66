#pragma once

#include "mutators/c/program.h"

namespace emifuzz::mutators::c {

/// Measures how much two programs differ in control flow and data flow, from 0 (not at all) to 2.
double distance(const Program& first, const Program& second);

}  // namespace emifuzz::mutators::c
