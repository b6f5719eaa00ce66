#include "mutators/sql/shrink/dependencies.h"

#include <map>
#include <string>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/depth_first_search.hpp>

namespace emifuzz::mutators::sql {
namespace {

using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS>;

/// An edge leads from each definition to the statements that name what it defines.
Graph uses_of(const std::vector<Node>& statements) {
  Graph graph(statements.size());
  std::map<std::string, std::size_t> definitions;
  for (std::size_t place = 0; place < statements.size(); ++place) {
    const Node& statement = statements[place];
    walk(statement, [&](const Node& node) {
      if (!node.is(Kind::table) && !node.is(Kind::indexed_by)) return;
      if (const auto defined = definitions.find(lower(node.text)); defined != definitions.end())
        boost::add_edge(defined->second, place, graph);
    });
    if (statement.kind >= Kind::create_table && statement.kind <= Kind::create_trigger)
      definitions[lower(statement.text)] = place;
    if (statement.is(Kind::command, "ANALYZE")) definitions.try_emplace("sqlite_stat1", place);
  }
  return graph;
}

}  // namespace

std::vector<Node> without_dependents(const std::vector<Node>& statements, std::size_t first,
                                     std::size_t last) {
  const Graph graph = uses_of(statements);
  std::vector<boost::default_color_type> colours(statements.size(), boost::white_color);
  for (std::size_t root = first; root < last; ++root) {
    if (colours[root] == boost::white_color)
      boost::depth_first_visit(graph, root, boost::default_dfs_visitor(), colours.data());
  }
  std::vector<Node> kept;
  for (std::size_t place = 0; place < statements.size(); ++place) {
    if (colours[place] == boost::white_color) kept.push_back(statements[place]);
  }
  return kept;
}

}  // namespace emifuzz::mutators::sql
