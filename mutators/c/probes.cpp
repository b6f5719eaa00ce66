#include "mutators/c/probes.h"

#include <algorithm>

#include <fmt/format.h>

namespace emifuzz::mutators::c {
namespace {

bool is_worth_watching(const Node& node, ProbeDepth depth) {
  if (!is_replaceable_integer(node) || node.kind == Kind::literal || node.kind == Kind::parentheses)
    return false;
  return depth == ProbeDepth::expressions || (depth == ProbeDepth::variables && node.kind == Kind::reference);
}

bool is_function_body(const Program& program, NodeId id) {
  return program[id].kind == Kind::block && program.parent_of(id).kind == Kind::function;
}

}  // namespace

bool Profile::was_reached(NodeId statement) const {
  const auto found = reached.find(statement);
  return found == reached.end() || found->second;
}

bool Profile::has_entered(const Program& program, NodeId function) const {
  return std::any_of(reached.lower_bound(function), reached.lower_bound(program[function].end),
                     [](const auto& probe) { return probe.second; });
}

bool Profile::may_have_run(const Program& program, NodeId id) const {
  if (id == kNone) return true;
  if (is_function_body(program, id)) return was_reached(id);
  NodeId statement = program.statement_of(id);
  while (statement != kNone && !reached.contains(statement))
    statement = program.statement_of(program[statement].parent);
  return statement == kNone || was_reached(statement) || program.contains(statement, Kind::label) ||
         program.contains(statement, Kind::case_label);
}

Probes place_probes(const Program& program, ProbeDepth depth, std::size_t first_number) {
  Probes probes;
  const auto number = [&] { return first_number + probes.sites.size(); };
  const auto place = [&](NodeId site, std::string pattern) {
    probes.sites.push_back(site);
    probes.steps.push_back(make_step("probe", program, site, {std::move(pattern)}));
  };
  for (const NodeId function : program.functions()) {
    if (program.declaration_of(function) == kNone) continue;
    for (const NodeId id : program.subtree(function)) {
      const Node& node = program[id];
      if (node.range.empty() || node.is_frozen) continue;
      if (is_function_body(program, id)) {
        place(id, fmt::format("{{ @0 __emi_hit({}); }}", number()));
      } else if (node.is_statement && !is_label(node.kind)) {
        place(id, preceded_by(fmt::format("__emi_hit({});", number()), program, id));
      }
    }
    // These come after the statements, whose numbers then differ modulo 64 in all but long functions.
    for (const NodeId id : program.subtree(function))
      if (is_worth_watching(program[id], depth))
        place(id, fmt::format("(({})__emi_value({}, (@0)))", program[id].type.spelling, number()));
  }
  return probes;
}

}  // namespace emifuzz::mutators::c
