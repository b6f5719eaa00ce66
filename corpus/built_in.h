#pragma once

#include <string_view>
#include <vector>

/// The data of this folder as it was at build time, sorted by path.
namespace emifuzz::corpus {

struct BuiltInFile {
  std::string_view path;
  std::string_view text;
};

/// From corpus/seeds, as "SYSTEM/FILE".
std::vector<BuiltInFile> built_in_seeds();
/// From corpus/models, as "FILE".
std::vector<BuiltInFile> built_in_models();
/// From corpus/regressions, as "findings/ID/FILE".
std::vector<BuiltInFile> built_in_regressions();

}  // namespace emifuzz::corpus
