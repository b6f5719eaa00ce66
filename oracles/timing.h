#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

namespace emifuzz::oracles {

inline constexpr double kSlowdownFactor = 10;
inline constexpr int kSlowdownRounds = 20;

struct Slowdown {
  /// The side is 0 for the source, and 1 for the follow-up.
  std::size_t slow_side;
  /// Both times are medians.
  double slow_seconds;
  double fast_seconds;

  /// Returns a text such as "120 ms against 3.1 ms".
  [[nodiscard]] std::string describe() const;
};

/// Makes a sign test of whether one side takes more than `kSlowdownFactor` times the CPU time of the other.
/// A first round picks the side, which must then be that slow in each of `kSlowdownRounds` more. If the
/// median ratio is within the factor, that happens by chance at most once in 2^20 times, about a million.
///
/// `measure` runs a side and gives its seconds, or nothing if it fails, which ends the test. A side that
/// takes less than `least_seconds` is never slow.
std::optional<Slowdown> find_slowdown(const std::function<std::optional<double>(std::size_t side)>& measure,
                                      double least_seconds);

}  // namespace emifuzz::oracles
