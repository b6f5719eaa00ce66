#include <algorithm>

#include "mutators/c/transforms/common/statements.h"

namespace emifuzz::mutators::c {
namespace {

/// Returns the one expression that a branch evaluates, or `kNone`.
NodeId sole_expression(const Program& program, NodeId id) {
  if (program[id].kind == Kind::block && program[id].children.size() == 1) id = program[id].children[0];
  return program[id].kind == Kind::expression_statement && can_move_parts(program, id) ? id + 1 : kNone;
}

bool is_choice_of_expressions(const Program& program, NodeId id) {
  const std::vector<NodeId>& parts = program[id].children;
  return std::ranges::all_of(parts.begin() + 1, parts.end(),
                             [&](NodeId branch) { return sole_expression(program, branch) != kNone; });
}

/// Returns the `?:` whose value a statement returns or assigns, or `kNone`.
NodeId final_choice(const Program& program, NodeId id) {
  const Node& node = program[id];
  if (node.children.empty()) return kNone;
  const bool assigns = node.kind == Kind::expression_statement && program[id + 1].name == "=" &&
                       program[id + 2].kind == Kind::reference && can_move_parts(program, id + 1);
  if (!assigns && node.kind != Kind::return_statement) return kNone;
  const NodeId value = program.without_parentheses(assigns ? program[id + 1].children[1] : id + 1);
  const bool fits = program[value].kind == Kind::conditional && program[value].type.is_integer();
  return fits && can_move_parts(program, value) ? value : kNone;
}

bool is_branch_form_site(const Facts& facts, NodeId id) {
  const Program& program = facts.program;
  if (!program[id].is_statement) return false;
  if (program[id].kind != Kind::if_statement)
    return final_choice(program, id) != kNone && can_move(program, id);
  return can_move_parts(program, id) && facts.flow.is_entered_only_at_top(id) &&
         !jumps_out_of(program, id).breaks;
}

Rewrite rewrite_branch_form(const Facts& facts, NodeId id, Random& random) {
  const Program& program = facts.program;
  if (program[id].kind != Kind::if_statement) {
    const Node& choice = program[final_choice(program, id)];
    const std::string head = program[id].kind == Kind::return_statement ? "return" : "@2 =";
    return {fmt::format("{{ if ({0}) {1} ({2})({3}); else {1} ({2})({4}); }}", hole(id, choice.children[0]),
                        head, choice.type.spelling, hole(id, choice.children[1]),
                        hole(id, choice.children[2]))};
  }
  const std::vector<NodeId>& parts = program[id].children;
  const bool has_else = parts.size() == 3;
  if (is_choice_of_expressions(program, id) && random.percent(50))
    return {fmt::format("(@1) ? (void)({}) : (void)({});", hole(id, sole_expression(program, parts[1])),
                        has_else ? hole(id, sole_expression(program, parts[2])) : "0")};
  return {fmt::format("switch (!(@1)) {{ case 0: {} break; default: {} }}", braced(id, parts[1]),
                      has_else ? braced(id, parts[2]) : ";")};
}

}  // namespace

extern const Mutator kBranchForm = {
    .name = "branch-form",
    .category = category::kReplace,
    .rule = "writing an `if` as `?:` or `switch`, or a `?:` as an `if`, changes nothing",
    .precondition =
        "no jump leads into a branch; a `?:` is of integers, and is returned or assigned to a variable",
    .applies = is_branch_form_site,
    .rewrite = rewrite_branch_form,
    .weight = 7,
};

}  // namespace emifuzz::mutators::c
