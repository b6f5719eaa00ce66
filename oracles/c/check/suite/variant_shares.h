#pragma once

#include <cstddef>

#include "oracles/c/setup.h"

namespace emifuzz::oracles::c {

/// Returns how many variants a campaign derives from so many functions of one origin, among `all` in the
/// suite.
std::size_t variants_for(const Setup& setup, CaseKind::Origin origin, std::size_t functions, std::size_t all);

}  // namespace emifuzz::oracles::c
