#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>

namespace emifuzz::fuzzer::guidance {

/// Remembers how many of a worker's cases have had each trait.
class Rarity {
 public:
  /// Counts a case with these distinct traits. Returns the sum of 1/n, where a trait is seen the nth time.
  double count(std::span<const std::uint32_t> traits) {
    double rarity = 0;
    for (const std::uint32_t trait : traits) rarity += 1.0 / static_cast<double>(++cases_with_[trait]);
    return rarity;
  }

 private:
  std::unordered_map<std::uint32_t, std::uint64_t> cases_with_;
};

}  // namespace emifuzz::fuzzer::guidance
