#pragma once

#include <string_view>
#include <vector>

/// These functions return the data of this folder as it was at build time, sorted by path.
namespace emifuzz::corpus {

struct BuiltInFile {
  std::string_view path;
  std::string_view text;
};

/// The paths are "SYSTEM/FILE", below corpus/seeds.
std::vector<BuiltInFile> built_in_seeds();
/// The paths are "FILE", below corpus/models.
std::vector<BuiltInFile> built_in_models();
/// The paths are "findings/ID/FILE", below corpus/regressions.
std::vector<BuiltInFile> built_in_regressions();

}  // namespace emifuzz::corpus
