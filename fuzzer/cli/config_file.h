#pragma once

#include <string>
#include <vector>

namespace emifuzz::fuzzer::cli {

struct Setting {
  /// The place reads "FILE:LINE".
  std::string place;
  std::string key;
  /// The values are written as they would be typed. A list gives several.
  std::vector<std::string> values;
};

/// Reads the keys of a TOML file without tables. Throws `corpus::BadInput`.
std::vector<Setting> read_config_file(const std::string& path);

}  // namespace emifuzz::fuzzer::cli
