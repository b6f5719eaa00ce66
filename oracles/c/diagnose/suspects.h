#pragma once

#include <vector>

#include "oracles/c/workbench.h"

namespace emifuzz::oracles::c {

/// `Domain::suspects`. The runs that hold are those of near variants of the reduced program.
std::vector<Suspect> find_suspects(const Setup& setup, const Failure& reduced, const Failure& first);

}  // namespace emifuzz::oracles::c
