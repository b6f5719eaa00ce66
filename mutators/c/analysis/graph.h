#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace emifuzz::mutators::c {

/// A `Graph` is directed, on the vertices 0 to size - 1. It keeps Boost.Graph's headers to one source
/// file.
class Graph {
 public:
  using Edge = std::pair<std::size_t, std::size_t>;

  Graph() = default;
  Graph(std::size_t size, const std::vector<Edge>& edges);

  /// Returns `sources` and all that they lead to, in ascending order.
  [[nodiscard]] std::vector<std::size_t> closure(const std::vector<std::size_t>& sources) const;
  [[nodiscard]] std::vector<std::size_t> predecessors(std::size_t vertex) const;
  /// Returns each vertex's immediate dominator, or `kNone` for `entry` and for what it does not reach.
  [[nodiscard]] std::vector<std::size_t> dominators(std::size_t entry) const;

 private:
  struct Adjacency;
  std::shared_ptr<const Adjacency> adjacency_;
};

}  // namespace emifuzz::mutators::c
