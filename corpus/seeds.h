#pragma once

#include <string_view>
#include <vector>

namespace emifuzz::corpus {

struct Seed {
  /// Below corpus/seeds, as "SYSTEM/FILE".
  std::string_view path;
  std::string_view text;
};

/// The files of corpus/seeds as they were at build time, sorted by path.
std::vector<Seed> built_in_seeds();

}  // namespace emifuzz::corpus
