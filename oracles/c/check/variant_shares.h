#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "oracles/c/check/batch.h"

/// Bugs are fragile, so a campaign gives many variants to the few functions that seem nearest to one: those
/// for which the compiler did something that it seldom does.
namespace emifuzz::oracles::c {

/// Returns how rare the build of each of the `chosen` pieces was, for its length, and counts them as seen.
/// The traits are the rare blocks of the compiler, if they are traced to pieces, and the instructions in the
/// program that lies in the sandbox.
std::map<std::size_t, double> rarity_of_pieces(const Executor& executor, const Suite& suite,
                                               const std::vector<std::size_t>& chosen, const BatchRun& run);

/// Returns how many variants a campaign derives from so many functions of one origin, among `all` in the
/// suite.
std::size_t variants_for(const Setup& setup, CaseKind::Origin origin, std::size_t functions, std::size_t all);

}  // namespace emifuzz::oracles::c
