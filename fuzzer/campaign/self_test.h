#pragma once

#include "oracles/system.h"

namespace emifuzz::fuzzer::campaign {

/// Proves that a mismatch would be noticed on this target. Throws `corpus::BadInput` if the target cannot
/// even run the test, and `std::runtime_error` if the fault is ours.
void run_self_test(const oracles::System& system, const oracles::DomainOptions& options);

}  // namespace emifuzz::fuzzer::campaign
