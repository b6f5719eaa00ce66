#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include <llvm/ADT/DenseSet.h>

namespace emifuzz::fuzzer::guidance {

/// Tells new features from old ones.
class FeatureSet {
 public:
  /// True if any of them was new.
  bool add(std::span<const std::uint32_t> features) {
    const std::size_t before = size();
    for (const std::uint32_t feature : features) seen_.insert(feature);
    return size() > before;
  }

  [[nodiscard]] bool contains(std::uint32_t feature) const { return seen_.contains(feature); }
  [[nodiscard]] bool contains(std::span<const std::uint32_t> features) const {
    return std::ranges::all_of(features, [&](std::uint32_t feature) { return contains(feature); });
  }

  [[nodiscard]] std::size_t size() const { return seen_.size(); }

 private:
  /// Wider than a feature, as the set keeps its two largest keys for itself.
  llvm::DenseSet<std::uint64_t> seen_;
};

}  // namespace emifuzz::fuzzer::guidance
