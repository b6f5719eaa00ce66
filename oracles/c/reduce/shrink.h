#pragma once

#include "oracles/c/workbench.h"

namespace emifuzz::oracles::c {

/// `Domain::shrink`. Steps go first. What is left of the variant is then a program in its own right, and is
/// cut down as one; so in the result `source` is the reproducer, and `steps` derive its twin from it.
Failure shrink(const Workbench& bench, const Failure& failure, const ShrinkOptions& options);

/// Whether an equivalent program went as wrong as `failure` did.
bool fails_like(const Failure& failure, const Execution& execution);
/// Whether it went right.
bool is_right(const Failure& failure, const Execution& execution);

}  // namespace emifuzz::oracles::c
