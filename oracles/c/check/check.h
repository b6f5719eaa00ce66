#pragma once

#include "oracles/c/executor.h"

namespace emifuzz::oracles::c {

Report check(const Executor& executor, const Case& source, const CheckOptions& options,
             const std::vector<Words>& flag_sets);

Variants variants_of(const Executor& executor, const Case& source, std::size_t count, std::uint64_t seed);

}  // namespace emifuzz::oracles::c
