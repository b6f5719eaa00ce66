#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace emifuzz::fuzzer::guidance {

/// Features are hashes, and share this many counters. libFuzzer scans them all after every case.
inline constexpr std::size_t kCounters = std::size_t{1} << 17;

constexpr std::uint32_t counter_of(std::uint32_t feature) { return feature % kCounters; }

/// The counters that `features` touch: sorted, each once.
inline std::vector<std::uint32_t> counters_of(std::vector<std::uint32_t> features) {
  std::transform(features.begin(), features.end(), features.begin(), counter_of);
  std::sort(features.begin(), features.end());
  features.erase(std::unique(features.begin(), features.end()), features.end());
  return features;
}

/// Tells new features from old ones exactly as libFuzzer does.
class FeatureSet {
 public:
  /// True if any of them was new.
  bool add(std::span<const std::uint32_t> features) {
    const std::size_t before = size_;
    for (const std::uint32_t feature : features) {
      if (seen_[counter_of(feature)]) continue;
      seen_[counter_of(feature)] = true;
      ++size_;
    }
    return size_ > before;
  }

  [[nodiscard]] bool contains(std::span<const std::uint32_t> features) const {
    return std::all_of(features.begin(), features.end(),
                       [&](auto feature) { return seen_[counter_of(feature)]; });
  }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::vector<bool> seen_ = std::vector<bool>(kCounters);
  std::size_t size_ = 0;
};

}  // namespace emifuzz::fuzzer::guidance
