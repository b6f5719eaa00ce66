#pragma once

#include "oracles/system.h"

namespace emifuzz::oracles::c {

/// Describes C compilers, under the name "cc".
System system();

/// Tries the compiler under test, the reference and each sanitizer on a tiny program.
std::vector<HealthCheck> examine(const DomainOptions& options);

/// Judges a program that the compiler under test is made to get wrong.
Report self_test(const DomainOptions& options);

}  // namespace emifuzz::oracles::c
