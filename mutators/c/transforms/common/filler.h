#pragma once

#include <string>

#include "mutators/c/mutator.h"

namespace emifuzz::mutators::c {

/// Statements that compile just before `statement`, and disturb its data and control flow. They must never
/// run.
std::string filler(const Facts& facts, NodeId statement, Random& random);

}  // namespace emifuzz::mutators::c
