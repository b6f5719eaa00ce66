#pragma once

#include "oracles/c/workbench.h"

namespace emifuzz::oracles::c {

/// `Domain::check`, under these sets of flags.
Report check(const Workbench& bench, const Case& source, const CheckOptions& options,
             const std::vector<Words>& flag_sets);

/// `Domain::variants`.
Variants variants_of(const Workbench& bench, const Case& source, std::size_t count, std::uint64_t seed);

}  // namespace emifuzz::oracles::c
