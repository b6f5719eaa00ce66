#include "mutators/c/analysis/graph.h"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/dominator_tree.hpp>

#include "mutators/c/program.h"

namespace emifuzz::mutators::c {

struct Graph::Adjacency {
  boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS> list;
};

Graph::Graph(std::size_t size, const std::vector<Edge>& edges)
    : adjacency_(new Adjacency{{edges.begin(), edges.end(), size}}) {}

std::vector<std::size_t> Graph::closure(const std::vector<std::size_t>& sources) const {
  std::vector<boost::default_color_type> colours(num_vertices(adjacency_->list), boost::white_color);
  boost::queue<std::size_t> queue;
  boost::breadth_first_visit(adjacency_->list, sources.begin(), sources.end(), queue,
                             boost::default_bfs_visitor(), colours.data());
  std::vector<std::size_t> reached;
  for (std::size_t vertex = 0; vertex < colours.size(); ++vertex)
    if (colours[vertex] != boost::white_color) reached.push_back(vertex);
  return reached;
}

std::vector<std::size_t> Graph::predecessors(std::size_t vertex) const {
  const auto [first, last] = inv_adjacent_vertices(vertex, adjacency_->list);
  return {first, last};
}

std::vector<std::size_t> Graph::dominators(std::size_t entry) const {
  // Boost's algorithm is misled by edges out of vertices that the entry does not reach.
  decltype(Adjacency::list) reached(num_vertices(adjacency_->list));
  for (const std::size_t from : closure({entry}))
    for (const std::size_t to : boost::make_iterator_range(adjacent_vertices(from, adjacency_->list)))
      add_edge(from, to, reached);
  std::vector<std::size_t> result(num_vertices(reached), kNone);
  boost::lengauer_tarjan_dominator_tree(
      reached, entry, boost::make_iterator_property_map(result.begin(), get(boost::vertex_index, reached)));
  return result;
}

}  // namespace emifuzz::mutators::c
