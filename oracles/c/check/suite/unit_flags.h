#pragma once

#include <cstddef>
#include <vector>

#include "mutators/c/suite.h"
#include "oracles/c/setup.h"

namespace emifuzz::oracles::c {

/// Returns the index of the set of flags under which a campaign builds a unit and its variants. Most
/// bugs show under several sets, so more is found by building more functions under one each.
std::size_t choose_flag_set(const Program& program, const lang::Unit& unit,
                            const std::vector<Words>& flag_sets, mutators::Random& random);

}  // namespace emifuzz::oracles::c
