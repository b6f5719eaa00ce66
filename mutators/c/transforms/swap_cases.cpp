#include <algorithm>

#include "mutators/c/transforms/common/text.h"

namespace emifuzz::mutators::c {
namespace {

using Arm = std::vector<NodeId>;

bool ends_arm(const Program& program, NodeId id) {
  while (is_label(program[id].kind)) id = program[id].children[0];
  const Kind kind = program[id].kind;
  return kind == Kind::break_statement || kind == Kind::return_statement || kind == Kind::goto_statement ||
         kind == Kind::continue_statement;
}

/// Returns the block's statements, cut after each jump. The last run is what follows the last jump.
std::vector<Arm> arms_of(const Program& program, NodeId block) {
  std::vector<Arm> arms(1);
  for (const NodeId statement : program[block].children) {
    arms.back().push_back(statement);
    if (ends_arm(program, statement)) arms.emplace_back();
  }
  return arms;
}

bool is_swap_cases_site(const Facts& facts, NodeId id) {
  const Program& program = facts.program;
  const Node& node = program[id];
  return node.kind == Kind::block && program[node.parent].kind == Kind::switch_statement &&
         can_move_parts(program, id) && arms_of(program, id).size() > 2 &&
         std::ranges::none_of(node.children,
                              [&](NodeId part) { return program[part].kind == Kind::declaration; });
}

Rewrite rewrite_swap_cases(const Facts& facts, NodeId id, Random& random) {
  std::vector<Arm> arms = arms_of(facts.program, id);
  const std::size_t first = random.below(arms.size() - 2);
  std::swap(arms[first], arms[first + 1 + random.below(arms.size() - first - 2)]);
  std::vector<NodeId> statements;
  for (const Arm& arm : arms) statements.insert(statements.end(), arm.begin(), arm.end());
  return {block_of(id, statements)};
}

}  // namespace

extern const Mutator kSwapCases = {
    .name = "swap-cases",
    .category = category::kPermute,
    .rule = "exchanging two arms of a `switch` changes nothing",
    .precondition = "control neither falls into either arm nor out of it, and the `switch` declares nothing",
    .applies = is_swap_cases_site,
    .rewrite = rewrite_swap_cases,
    .is_neutral = true,
};

}  // namespace emifuzz::mutators::c
