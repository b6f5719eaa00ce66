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

  /// Draws uniformly from [0, bound), where `bound` is positive.
  std::size_t below(std::size_t bound) {
    assert(bound > 0);
    return next() % bound;
  }

  /// Draws uniformly from [low, high].
  int between(int low, int high) {
    return low + static_cast<int>(below(static_cast<std::size_t>(high - low) + 1));
  }

  bool percent(int chance) { return static_cast<int>(below(100)) < chance; }

  /// Draws an index in proportion to `weights`, of which at least one is positive.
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
