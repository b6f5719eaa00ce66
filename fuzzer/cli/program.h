#pragma once

#include <vector>

#include "oracles/system.h"

namespace emifuzz::fuzzer::cli {

/// The whole program, for these systems. Returns its exit status.
int run_program(int argc, char** argv, const std::vector<oracles::System>& systems);

}  // namespace emifuzz::fuzzer::cli
