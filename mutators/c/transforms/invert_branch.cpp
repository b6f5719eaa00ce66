#include "mutators/c/transforms/common/text.h"

namespace emifuzz::mutators::c {
namespace {

bool is_invert_branch_site(const Facts& facts, NodeId id) {
  const Kind kind = facts.program[id].kind;
  return (kind == Kind::if_statement || kind == Kind::conditional) && can_move_parts(facts.program, id);
}

Rewrite rewrite_invert_branch(const Facts& facts, NodeId id, Random& /*random*/) {
  const std::vector<NodeId>& parts = facts.program[id].children;
  if (facts.program[id].kind == Kind::conditional)
    return {fmt::format("(!(@1) ? ({}) : ({}))", hole(id, parts[2]), hole(id, parts[1]))};
  return {fmt::format("if (!(@1)) {} else {}", parts.size() == 3 ? braced(id, parts[2]) : "{}",
                      braced(id, parts[1]))};
}

}  // namespace

extern const Mutator kInvertBranch = {
    .name = "invert-branch",
    .category = category::kSymmetry,
    .rule = "negating the condition of an `if` or `?:` and exchanging its branches changes nothing",
    .precondition = "the condition and the branches are in plain sight",
    .applies = is_invert_branch_site,
    .rewrite = rewrite_invert_branch,
    .is_structural = false,
    .is_neutral = true,
    .weight = 4,
};

}  // namespace emifuzz::mutators::c
