#pragma once

#include <cstddef>

#include "oracles/c/reduce/reduction.h"

/// These are the passes of the reducer. Each leaves the smallest program that it reached as the current one.
namespace emifuzz::oracles::c {

/// Drops runs, data, libraries, whole sources and their flags, and the lines of what the program reads.
void drop_inputs(Reduction& reduction);

/// Expands macros and drops conditionals, which stand in the way of cuts. The system's headers stay included.
void preprocess(Reduction& reduction);

/// Copies what is needed from the system's headers into a file that is only compiled, if it can.
bool absorb_headers(Reduction& reduction);

/// Drops the statements that never run, and the declarations that `main` does not need, from all sources.
bool drop_dead_code(Reduction& reduction);

bool join_sources(Reduction& reduction);

/// Cuts the first source by its syntax tree, until no cut is left or `miss_limit` of them in a row have
/// failed. It says whether it cut anything.
bool cut_source(Reduction& reduction, std::size_t miss_limit = SIZE_MAX);

}  // namespace emifuzz::oracles::c
