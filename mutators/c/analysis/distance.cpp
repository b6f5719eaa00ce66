#include "mutators/c/analysis/distance.h"

#include <algorithm>
#include <iterator>
#include <set>

#include <fmt/format.h>

#include "mutators/c/analysis/control_flow.h"

namespace emifuzz::mutators::c {
namespace {

/// An edge is identified by the labels of its two ends.
using Edges = std::multiset<std::string>;

std::string label_of(const Program& program, NodeId id) {
  const Node& node = program[id];
  return fmt::format("{}{}", static_cast<int>(node.kind),
                     node.symbol == kNone ? node.name : program.name_of(id));
}

Edges control_edges(const Program& program) {
  const ControlFlow flow(program);
  Edges edges;
  for (const NodeId id : program.all())
    if (program[id].is_statement)
      for (const NodeId from : flow.predecessors(id))
        edges.insert(label_of(program, from) + ">" + label_of(program, id));
  return edges;
}

/// Returns an edge from each value to the operation or variable that takes it.
Edges data_edges(const Program& program) {
  Edges edges;
  for (const NodeId id : program.all()) {
    if (program[id].kind == Kind::parentheses) continue;
    for (const NodeId part : program[id].children)
      if (is_expression(program[part].kind))
        edges.insert(label_of(program, program.without_parentheses(part)) + ">" + label_of(program, id));
  }
  return edges;
}

double jaccard_distance(const Edges& first, const Edges& second) {
  std::vector<std::string_view> shared;
  std::set_intersection(first.begin(), first.end(), second.begin(), second.end(), std::back_inserter(shared));
  const std::size_t all = first.size() + second.size() - shared.size();
  return all == 0 ? 0 : 1 - (static_cast<double>(shared.size()) / static_cast<double>(all));
}

}  // namespace

double distance(const Program& first, const Program& second) {
  return jaccard_distance(control_edges(first), control_edges(second)) +
         jaccard_distance(data_edges(first), data_edges(second));
}

}  // namespace emifuzz::mutators::c
