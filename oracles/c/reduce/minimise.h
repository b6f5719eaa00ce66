#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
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

}  // namespace emifuzz::oracles::c
