#include <algorithm>

#include <fmt/format.h>

#include "mutators/c/analysis/effects.h"
#include "mutators/c/experiments/experiments.h"

namespace emifuzz::mutators::c {
namespace {

/// Adds the values that an operand is made of. Of an lvalue, those are its pointers and subscripts.
void collect_values(const Program& program, NodeId id, std::vector<NodeId>& values) {
  const Node& node = program[id];
  if (node.is_frozen || node.range.empty() || node.kind == Kind::literal) return;
  if (node.is_value && node.kind != Kind::initializer_list && node.type.category != TypeClass::array) {
    // A compiler's built-in function has a value only where it is called.
    if (node.symbol == kNone || node.kind != Kind::reference || !program.symbols[node.symbol].is_function)
      values.push_back(id);
    return;
  }
  for (const NodeId child : node.children) collect_values(program, child, values);
}

std::string temporary_for(NodeId value) { return fmt::format("emi_operand{}", value); }

/// Returns the pattern for a part of `site`, with the temporaries in the place of `values`.
std::string spell(const Program& program, NodeId site, NodeId id, const std::vector<NodeId>& values) {
  if (std::ranges::count(values, id) != 0) return " " + temporary_for(id);
  if (std::ranges::none_of(values, [&](NodeId value) { return program.is_within(value, id); }))
    return hole(site, id);
  std::string pattern;
  std::size_t cursor = program[id].range.begin;
  for (const NodeId child : program[id].children) {
    const Range range = program[child].range;
    if (range.begin < cursor) continue;
    pattern.append(program.text_of(Range{cursor, range.begin})).append(spell(program, site, child, values));
    cursor = range.end;
  }
  return pattern.append(program.text_of(Range{cursor, program[id].range.end}));
}

}  // namespace

std::vector<OrderStep> force_order(const Program& program, Order order) {
  std::vector<OrderStep> steps;
  std::set<NodeId> taken;
  for (const Hazard& hazard : EffectAnalysis(program).order_hazards()) {
    const NodeId site = hazard.node;
    const Node& node = program[site];
    if (hazard.kind != Hazard::Kind::order || node.is_frozen || node.range.empty() ||
        !taken.insert(site).second)
      continue;
    std::vector<NodeId> values;
    for (const NodeId child : node.children) collect_values(program, child, values);
    if (values.size() < 2) continue;
    if (order == Order::right_to_left) std::ranges::reverse(values);
    std::string temporaries;
    // The type of a bit-field can be inferred only once it is promoted.
    for (const NodeId value : values)
      temporaries += fmt::format("__auto_type {} = ({}({})); ", temporary_for(value),
                                 program[value].is_bit_field ? "+" : "", hole(site, value));
    const std::string expression = spell(program, site, site, values);
    const bool is_lvalue =
        node.kind == Kind::subscript && program[node.children[0]].type.category != TypeClass::other;
    steps.push_back({make_step("order", program, site,
                               {is_lvalue ? fmt::format("(*({{ {}&({}); }}))", temporaries, expression)
                                          : fmt::format("({{ {}{}; }})", temporaries, expression)}),
                     hazard});
  }
  return steps;
}

}  // namespace emifuzz::mutators::c
