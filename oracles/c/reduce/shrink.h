#pragma once

#include "oracles/c/executor.h"

namespace emifuzz::oracles::c {

/// Reduces a failure. Steps go first. What is left of the variant is then a program in its own right, and is
/// cut down as one; so in the result `source` is the reproducer, and `steps` derive its twin from it.
Failure shrink(const Executor& executor, const Failure& failure, const ShrinkOptions& options);

/// These two tell whether an equivalent program went as wrong as `failure` did, or went right.
bool fails_like(const Failure& failure, const Execution& execution);
bool is_right(const Failure& failure, const Execution& execution);

}  // namespace emifuzz::oracles::c
