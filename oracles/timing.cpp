#include "oracles/timing.h"

#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>

namespace emifuzz::oracles {
namespace {

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

}  // namespace

std::string Slowdown::describe() const {
  return fmt::format("{:.2f} ms against {:.2f} ms", slow_seconds * 1000, fast_seconds * 1000);
}

std::optional<Slowdown> find_slowdown(const std::function<std::optional<double>(std::size_t)>& measure,
                                      double least_seconds) {
  std::array<std::vector<double>, 2> seconds;
  std::size_t slow = 0;
  for (std::size_t round = 0; round <= kSlowdownRounds; ++round) {
    // Each goes first in turn, so that warm caches favour neither.
    for (const std::size_t side : {round % 2, 1 - round % 2}) {
      const std::optional<double> taken = measure(side);
      if (!taken) return std::nullopt;
      seconds.at(side).push_back(*taken);
    }
    if (round == 0) slow = seconds[1][0] > seconds[0][0] ? 1 : 0;
    if (seconds.at(slow).back() <= std::max(least_seconds, kSlowdownFactor * seconds.at(1 - slow).back()))
      return std::nullopt;
  }
  return Slowdown{slow, median_of(seconds.at(slow)), median_of(seconds.at(1 - slow))};
}

}  // namespace emifuzz::oracles
