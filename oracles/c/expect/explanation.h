#pragma once

#include <optional>

#include "oracles/c/expect/expectation.h"

namespace emifuzz::oracles::c {

/// Why a build of `project` under `flags` may be correct, though it did not behave as expected: the language
/// leaves open more than sanitizers can see. Each cause is put to the test where it can be, so that a program
/// which merely could depend on such a thing still counts.
std::optional<Explanation> explain(const Workbench& bench, const Project& project, const Words& flags,
                                   const Expectation& expectation, const Behaviour& actual);

}  // namespace emifuzz::oracles::c
