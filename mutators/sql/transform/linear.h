#pragma once

#include <cstdint>
#include <optional>

#include "mutators/sql/meaning/analysis.h"

namespace emifuzz::mutators::sql {

/// The map takes x to x * factor + offset. With a positive factor, that keeps every comparison.
struct LinearMap {
  /// No greater magnitude may be mapped. No image is this small, so no row collides with another on its way.
  static constexpr std::int64_t kLargest = 1'000'000;

  std::int64_t factor;
  std::int64_t offset;

  [[nodiscard]] Node apply(Node value) const;
  [[nodiscard]] Node undo(Node value) const;
};

/// Maps the constants of a query, if that does nothing with a value but compare, sort and return it.
std::optional<Node> with_mapped_constants(const Node& query, const LinearMap& map, const Analysis& analysis);

}  // namespace emifuzz::mutators::sql
