#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace emifuzz::fuzzer::report {

struct Point {
  double cpu_seconds = 0;
  double value = 0;
};

/// Returns an HTML figure with one line for each series, over CPU time. Both axes start at zero.
std::string plot(std::string_view title, const std::vector<std::vector<Point>>& series);

}  // namespace emifuzz::fuzzer::report
