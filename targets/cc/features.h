#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "targets/cc/compiler.h"

/// Features are what an optimiser says that it did: GCC's statistics, or Clang's remarks.
namespace emifuzz::targets::cc {

inline constexpr std::string_view kFeatureFile = "features.txt";

/// These flags make the compiler write `kFeatureFile`. They do not change the code.
Words feature_flags(Family family);

/// Returns a hash for each kind of event, and for each two kinds that follow each other in one function.
std::vector<std::uint32_t> features_in(Family family, std::string_view record);

}  // namespace emifuzz::targets::cc
