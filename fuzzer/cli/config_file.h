#pragma once

#include <string>
#include <vector>

namespace emifuzz::fuzzer::cli {

struct Setting {
  /// "FILE:LINE".
  std::string place;
  std::string key;
  /// As they would be typed. A list gives several.
  std::vector<std::string> values;
};

/// The keys of a TOML file without tables. Throws `corpus::BadInput`.
std::vector<Setting> read_config_file(const std::string& path);

}  // namespace emifuzz::fuzzer::cli
