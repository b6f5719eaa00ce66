#include "fuzzer/cli/options.h"

#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "corpus/errors.h"

namespace emifuzz::fuzzer::cli {

double parse_duration(std::string_view text) {
  constexpr std::string_view kUnits = "smhd";
  constexpr std::array kUnitSeconds = {1.0, 60.0, 3600.0, 86400.0};
  double seconds = 0;
  const char* cursor = text.begin();
  while (cursor != text.end()) {
    double amount = 0;
    const auto [end, error] = std::from_chars(cursor, text.end(), amount, std::chars_format::fixed);
    const bool is_bare = end == text.end() && cursor == text.begin();
    const std::size_t unit = end == text.end() ? (is_bare ? 0 : std::string_view::npos) : kUnits.find(*end);
    if (error != std::errc() || unit == std::string_view::npos || !std::isfinite(amount) || amount < 0) break;
    seconds += amount * kUnitSeconds.at(unit);
    cursor = is_bare ? end : end + 1;
  }
  if (cursor != text.end() || seconds <= 0)
    throw corpus::BadInput(
        fmt::format("'{}' is not a length of time; write it like 90s, 10m, 8h or 14d", text));
  return seconds;
}

}  // namespace emifuzz::fuzzer::cli
