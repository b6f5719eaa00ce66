#pragma once

#include <cstddef>
#include <vector>

#include "mutators/c/suite.h"
#include "oracles/c/setup.h"

namespace emifuzz::oracles::c {

/// Returns the indices of the few sets of flags under which a campaign builds a unit and its variants. Most
/// bugs show under several sets, so more is found by building more functions under fewer.
std::vector<std::size_t> choose_flag_sets(const Program& program, const lang::Unit& unit,
                                          const std::vector<Words>& flag_sets, mutators::Random& random);

}  // namespace emifuzz::oracles::c
