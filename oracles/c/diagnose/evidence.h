#pragma once

#include "oracles/c/executor.h"

namespace emifuzz::oracles::c {

/// Builds a reduced program under other flags, and adds the blame, the cures and the facts that this shows.
void add_evidence(Diagnosis& diagnosis, const Executor& executor, const Failure& failure);

}  // namespace emifuzz::oracles::c
