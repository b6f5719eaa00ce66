#include "mutators/c/transforms/common/profiled.h"

namespace emifuzz::mutators::c {
namespace {

/// Tells whether the statement always evaluates `use`, and nothing can change before that.
bool is_read_first(const Facts& facts, NodeId use, NodeId statement) {
  for (NodeId id = use; id != statement; id = facts.program[id].parent) {
    const Node& parent = facts.program.parent_of(id);
    const bool is_lazy = parent.kind == Kind::conditional || parent.name == "&&" || parent.name == "||" ||
                         parent.kind == Kind::other_expression || parent.kind == Kind::declaration;
    if (facts.program[id].is_statement || (is_lazy && id != parent.children[0])) return false;
    if (!is_expression(parent.kind)) continue;
    for (const NodeId sibling : parent.children)
      if (sibling != id && facts.effects.of(sibling).changes_something()) return false;
  }
  return true;
}

std::vector<NodeId> known_reads(const Facts& facts, NodeId statement) {
  const Node& node = facts.program[statement];
  if (!takes_code_before(node) || node.kind == Kind::for_loop || node.kind == Kind::do_loop) return {};
  std::vector<NodeId> reads;
  const auto& values = facts.profile.values;
  for (auto seen = values.lower_bound(statement); seen != values.lower_bound(node.end); ++seen) {
    const auto [id, range] = *seen;
    const Node& use = facts.program[id];
    // The probes order the values of the widest unsigned types as if they were signed.
    const bool is_ordered = use.type.is_signed || (range.low < 0) == (range.high < 0);
    if (use.kind == Kind::reference && use.symbol != kNone && !use.has_macro && is_ordered &&
        !is_defined_within(facts.program, use.symbol, statement) && is_read_first(facts, id, statement))
      reads.push_back(id);
  }
  return reads;
}

std::string comparison(const Facts& facts, NodeId use, bool truth, Random& random) {
  const auto [low, high] = facts.profile.values.at(use);
  const std::string& name = facts.program.name_of(use);
  const auto literal = [&](std::int64_t value) {
    return literal_of(static_cast<std::uint64_t>(value), facts.program[use].type);
  };
  if (low == high && random.percent(50)) {
    const int mask = random.one_of({1, 3, 6, 15, 255});
    return random.percent(50) ? fmt::format("{} {} {}", name, truth ? "==" : "!=", literal(low))
                              : fmt::format("({} & {}) {} {}", name, mask, truth ? "==" : "!=", low & mask);
  }
  const std::string from_below = fmt::format("{} {} {}", name, truth ? ">=" : "<", literal(low));
  const std::string from_above = fmt::format("{} {} {}", name, truth ? "<=" : ">", literal(high));
  return random.one_of(
      {from_below, from_above, fmt::format("({} {} {})", from_below, truth ? "&&" : "||", from_above)});
}

}  // namespace

bool is_live_integer(const Facts& facts, NodeId id) {
  const Node& node = facts.program[id];
  return is_replaceable_integer(node) && node.kind != Kind::parentheses &&
         facts.program[node.parent].kind != Kind::expression_statement &&
         facts.profile.may_have_run(facts.program, id);
}

bool has_known_values(const Facts& facts, NodeId statement) { return !known_reads(facts, statement).empty(); }

std::string decided_condition(const Facts& facts, NodeId statement, bool truth, Random& random) {
  const std::vector<NodeId> reads = known_reads(facts, statement);
  std::string condition = comparison(facts, random.pick(reads), truth, random);
  if (random.percent(70)) return condition;
  // The second part may go either way if the first decides.
  const bool agrees = random.percent(60);
  const std::string second = comparison(facts, random.pick(reads), agrees == truth, random);
  return fmt::format("{} {} {}", second, agrees == truth ? "&&" : "||", condition);
}

}  // namespace emifuzz::mutators::c
