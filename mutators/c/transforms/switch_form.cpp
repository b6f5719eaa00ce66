#include <algorithm>

#include "mutators/c/transforms/common/statements.h"

namespace emifuzz::mutators::c {
namespace {

std::vector<NodeId> labels_of(const Program& program, NodeId id) {
  std::vector<NodeId> labels;
  for (const NodeId inner : program.subtree(id)) {
    if (program[inner].kind != Kind::case_label) continue;
    NodeId owner = inner;
    while (program[owner].kind != Kind::switch_statement) owner = program[owner].parent;
    if (owner == id) labels.push_back(inner);
  }
  return labels;
}

bool is_switch_form_site(const Facts& facts, NodeId id) {
  const Program& program = facts.program;
  if (program[id].kind != Kind::switch_statement || !is_replaceable_integer(program[id + 1]) ||
      !can_move_parts(program, id) || program.contains(id, Kind::other_statement))
    return false;
  return std::ranges::all_of(labels_of(program, id), [&](NodeId label) {
    if (!can_move_parts(program, label)) return false;
    const std::string head = head_of(program, label);
    return head.starts_with(program[label].name) && head.ends_with(':') && !mentions(head, "...");
  });
}

Rewrite rewrite_switch_form(const Facts& facts, NodeId id, Random& /*random*/) {
  const Program& program = facts.program;
  const Type& value = program[id + 1].type;
  const std::string type = value.bits < 32 ? "int" : value.spelling;
  std::string tests;
  std::string otherwise;
  std::vector<Edit> edits;
  for (const NodeId label : labels_of(program, id)) {
    const std::string name = fresh_name("case", label);
    edits.push_back({{program[label].range.begin, program[label + 1].range.begin}, name + ": "});
    const std::string head = head_of(program, label);
    if (program[label].name == "default") {
      otherwise = fmt::format("goto {}; ", name);
    } else {
      tests += fmt::format("if (emi_key == ({})({})) goto {}; ", type, head.substr(4, head.size() - 5), name);
    }
  }
  // The `switch` that is left is there for `break` to leave.
  return {fmt::format("{{ {} emi_key = (@1); {}{}switch (0) {{ case 1: {} }} }}", type, tests, otherwise,
                      edited(program, program[id].children[1], std::move(edits)))};
}

}  // namespace

extern const Mutator kSwitchForm = {
    .name = "switch-form",
    .category = category::kReplace,
    .rule = "writing a `switch` as a chain of `if` changes nothing",
    .precondition = "a `switch` on a plain integer, whose labels are single constants in plain sight",
    .applies = is_switch_form_site,
    .rewrite = rewrite_switch_form,
};

}  // namespace emifuzz::mutators::c
