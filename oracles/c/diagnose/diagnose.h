#pragma once

#include <vector>

#include "oracles/c/executor.h"

namespace emifuzz::oracles::c {

Diagnosis diagnose(const Executor& executor, const Failure& failure);

/// Ranks the compiler's functions. The runs that hold are those of near variants of the reduced program.
std::vector<Suspect> find_suspects(const Setup& setup, const Failure& reduced, const Failure& first);

}  // namespace emifuzz::oracles::c
