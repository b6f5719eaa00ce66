#pragma once

#include <vector>

#include "targets/cc/machine.h"

namespace emifuzz::targets::cc {

/// For each set of flags: whether the compiler knows them, and this machine has every instruction that they
/// let it use.
std::vector<bool> are_usable(const std::vector<Words>& flag_sets, const Compiler& compiler,
                             const Machine& machine, process::Sandbox& sandbox);

}  // namespace emifuzz::targets::cc
