#pragma once

#include <cassert>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <span>
#include <utility>

namespace emifuzz::mutators {

/// A seeded source of choices (SplitMix64). The standard distributions differ between libraries, so they
/// could not repeat a campaign from its seed.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next();

  /// Uniform in [0, bound); `bound` is positive.
  std::size_t below(std::size_t bound) {
    assert(bound > 0);
    return next() % bound;
  }

  /// Uniform in [low, high].
  int between(int low, int high) {
    return low + static_cast<int>(below(static_cast<std::size_t>(high - low) + 1));
  }

  bool percent(int chance) { return static_cast<int>(below(100)) < chance; }

  /// An index drawn in proportion to `weights`, of which one at least is positive.
  std::size_t weighted(std::span<const int> weights);

  template <typename Range>
  auto& pick(Range& range) {
    return *std::next(std::begin(range), static_cast<std::ptrdiff_t>(below(std::size(range))));
  }

  template <typename T>
  T one_of(std::initializer_list<T> choices) {
    return pick(choices);
  }

  template <typename Range>
  void shuffle(Range& range) {
    for (std::size_t left = std::size(range); left > 1; --left)
      std::swap(range[left - 1], range[below(left)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace emifuzz::mutators
