#pragma once

#include "oracles/c/executor.h"

namespace emifuzz::oracles::c {

/// Adds to the reference's job for a suite what `lang::pointer_checks` need, if the suite has any. The
/// program then has ASan in it. The job's inputs must be complete, and only the first is instrumented.
bool add_pointer_checks(const Executor& executor, const Program& suite, cc::Job& job);

}  // namespace emifuzz::oracles::c
