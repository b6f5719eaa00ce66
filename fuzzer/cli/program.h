#pragma once

#include <vector>

#include "oracles/system.h"

namespace emifuzz::fuzzer::cli {

/// Runs the whole program for these systems, and returns its exit status.
int run_program(int argc, char** argv, const std::vector<oracles::System>& systems);

}  // namespace emifuzz::fuzzer::cli
