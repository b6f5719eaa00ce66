#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

#include "fuzzer/campaign/scratch.h"

namespace emifuzz::tests {

/// A folder for one test.
class TemporaryFolder {
 public:
  [[nodiscard]] const corpus::Path& path() const { return scratch_.path(); }
  corpus::Path operator/(const corpus::Path& name) const { return path() / name; }

  /// Plainly, as an editor or a crash would.
  corpus::Path write(const corpus::Path& name, std::string_view text) {
    corpus::Path file = path() / name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << text;
    return file;
  }

 private:
  fuzzer::campaign::Scratch scratch_;
};

}  // namespace emifuzz::tests
