#pragma once

#include "mutators/c/program.h"

namespace emifuzz::mutators::c {

/// How much two programs differ in control flow and in data flow: from 0, for not at all, to 2.
double distance(const Program& first, const Program& second);

}  // namespace emifuzz::mutators::c
