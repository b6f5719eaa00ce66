#include "mutators/c/transforms/common/text.h"

namespace emifuzz::mutators::c {
namespace {

bool is_swap_operands_site(const Facts& facts, NodeId id) {
  const Program& program = facts.program;
  const Node& node = program[id];
  return node.kind == Kind::binary && is_among(node.name, {"+", "*", "&", "|", "^", "==", "!="}) &&
         program[node.children[0]].type.is_integer() && program[node.children[1]].type.is_integer() &&
         can_move_parts(program, id);
}

Rewrite rewrite_swap_operands(const Facts& facts, NodeId id, Random& /*random*/) {
  const Node& node = facts.program[id];
  return {fmt::format("(({}) {} (@1))", hole(id, node.children[1]), node.name)};
}

}  // namespace

extern const Mutator kSwapOperands = {
    .name = "swap-operands",
    .category = category::kPermute,
    .rule = "exchanging the operands of +, *, &, |, ^, == or != changes nothing",
    .precondition = "the operands are integers",
    .applies = is_swap_operands_site,
    .rewrite = rewrite_swap_operands,
    .is_structural = false,
    .is_neutral = true,
    .weight = 5,
};

}  // namespace emifuzz::mutators::c
