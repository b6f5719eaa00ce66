#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <vector>

namespace emifuzz::oracles::c {

/// Drops all of `items`, then halves, quarters and so on, wherever `accepts` what is left. It gives the rest.
template <typename Item, typename Accepts>
std::vector<Item> minimise(std::vector<Item> items, const std::function<bool()>& should_stop,
                           Accepts accepts) {
  for (std::size_t length = items.size(); length > 0; length = length == 1 ? 0 : (length + 1) / 2) {
    for (std::size_t start = 0; start < items.size() && !should_stop();) {
      std::vector<Item> fewer = items;
      const auto at = [&](std::size_t index) {
        return fewer.begin() + static_cast<std::ptrdiff_t>(std::min(index, items.size()));
      };
      fewer.erase(at(start), at(start + length));
      if (accepts(fewer)) {
        items = std::move(fewer);
      } else {
        start += length;
      }
    }
  }
  return items;
}

/// Returns the least number from 1 to `high` that passes `test`, given that 0 does not and `high` does.
inline std::size_t bisect(std::size_t high, const std::function<bool(std::size_t)>& test) {
  for (std::size_t low = 0; low + 1 < high;) {
    const std::size_t middle = (low + high) / 2;
    (test(middle) ? high : low) = middle;
  }
  return high;
}

inline std::vector<std::size_t> indices(std::size_t count) {
  std::vector<std::size_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

}  // namespace emifuzz::oracles::c
