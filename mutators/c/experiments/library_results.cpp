#include "mutators/c/analysis/library.h"
#include "mutators/c/experiments/experiments.h"

namespace emifuzz::mutators::c {
namespace {

/// Tells whether the place of a call shows that no more of its result is used than is guaranteed.
bool stays_within(Guarantee guarantee, const Program& program, NodeId call) {
  NodeId user = program[call].parent;
  while (program[user].kind == Kind::parentheses) user = program[user].parent;
  const Node& node = program[user];
  if (guarantee == Guarantee::value || node.kind == Kind::expression_statement) return true;
  // The sign of an order, and the truth of a test, both tell whether it is zero.
  const bool tells_zero = guarantee != Guarantee::whether_negative;
  if (node.name == "!" || node.name == "&&" || node.name == "||" || node.kind == Kind::if_statement ||
      node.kind == Kind::while_loop)
    return tells_zero;
  if (!is_comparison(node) || program.text_of(program.without_parentheses(node.children[1])) != "0")
    return false;
  return guarantee == Guarantee::sign || (tells_zero && (node.name == "==" || node.name == "!="));
}

std::string guaranteed_part(Guarantee guarantee) {
  if (guarantee == Guarantee::sign) return "({ int emi_order = @0; (emi_order > 0) - (emi_order < 0); })";
  return guarantee == Guarantee::whether_zero ? "(!!(@0))" : "(-((@0) < 0))";
}

}  // namespace

std::vector<Step> keep_to_guarantees(const Program& program) {
  std::vector<Step> steps;
  for (const NodeId id : program.all()) {
    const Node& node = program[id];
    if (node.kind != Kind::call || node.symbol == kNone || node.is_frozen ||
        program.symbols[node.symbol].definition != kNone)
      continue;
    if (const Guarantee guarantee = guarantee_of(program.name_of(id)); !stays_within(guarantee, program, id))
      steps.push_back(make_step("promise", program, id, {guaranteed_part(guarantee)}));
  }
  return steps;
}

}  // namespace emifuzz::mutators::c
