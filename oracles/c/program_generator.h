#pragma once

#include "oracles/c/executor.h"

namespace emifuzz::oracles::c {

/// Makes a campaign's next cases: suites of fresh functions, and mutants of those that gave new coverage.
std::shared_ptr<CaseGenerator> program_generator(std::shared_ptr<OpenCompiler> target);

}  // namespace emifuzz::oracles::c
