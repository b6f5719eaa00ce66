#include <algorithm>

#include <fmt/format.h>

#include "mutators/c/analysis/control_flow.h"
#include "mutators/c/edits/editable.h"
#include "mutators/c/transforms/common/statements.h"

namespace emifuzz::mutators::c {
namespace {

std::string condition_at(const Editable& editable, NodeId id) {
  Random& random = editable.random;
  // An expression of the statement itself gives a condition that differs from turn to turn.
  std::string left = editable.operand_at(id, true);
  const NodeId part = id + random.below(editable.program[id].end - id);
  if (editable.program[id].kind == Kind::expression_statement &&
      editable.program[part].kind == Kind::subscript && is_arithmetic(editable.program[part].type))
    left = editable.text(part);
  if (random.percent(20)) return left;
  return fmt::format("{} {} {}", left, random.one_of({"<", "<=", ">", ">=", "==", "!="}),
                     random.percent(40) ? editable.operand_at(id, false) : editable.constant());
}

}  // namespace

std::optional<Edit> change_loop(const Editable& editable, NodeId id) {
  const Program& program = editable.program;
  Random& random = editable.random;
  const Node& node = program[id];
  if (editable.must_keep_flow || node.parent == kNone || node.range.empty() || node.has_macro ||
      !is_expression(node.kind) || !is_loop(program.parent_of(id).kind))
    return std::nullopt;
  if (node.kind == Kind::unary && is_store(node) && program[node.children[0]].type.is_integer() &&
      program.parent_of(id).kind == Kind::for_loop && program.parent_of(id).children[2] == id)
    return editable.replace(
        id, fmt::format("{} {}= {}", editable.text(node.children[0]), node.name[0], random.between(2, 4)));
  if ((!is_comparison(node) && node.name != "=") || !editable.is_number(node.children[1]))
    return std::nullopt;
  const NodeId bound = node.children[1];
  if (is_comparison(node) && random.percent(30)) {
    const std::string_view sign =
        node.name[0] == '>' ? random.one_of({">", ">=", "!="}) : random.one_of({"<", "<=", "!="});
    return editable.replace(
        id, fmt::format("({}) {} ({})", editable.text(node.children[0]), sign, editable.text(bound)));
  }
  const std::string old = "(" + editable.text(bound) + ")";
  switch (random.below(4)) {
    case 0:
      return editable.replace(
          bound, fmt::format("({} {} {})", old, node.name == "=" ? '+' : '-', random.between(1, 3)));
    case 1:
      return editable.replace(
          bound, std::to_string(random.one_of({1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33})));
    case 2: return editable.replace(bound, fmt::format("({} / 2)", old));
    default:
      return editable.replace(
          bound, fmt::format("({} & {})", editable.operand_at(id, false), random.one_of({3, 7, 15, 31})));
  }
}

std::optional<Edit> change_statement(const Editable& editable, NodeId id) {
  const Program& program = editable.program;
  Random& random = editable.random;
  if (editable.must_keep_flow || !editable.is_plain_statement(id)) return std::nullopt;
  const Jumps jumps = jumps_out_of(program, id);
  const std::string self = editable.text(id);
  const NodeId next = program[id].end;
  switch (random.below(6)) {
    case 0:
      if (jumps.leaves || program.parent_of(id).children.size() < 3) return std::nullopt;
      return editable.replace(id, "{}");
    case 1:
      if (jumps.any()) return std::nullopt;
      return editable.replace(id, fmt::format("{{ {0} {0} }}", self));
    case 2:
      if (jumps.leaves) return std::nullopt;
      return editable.replace(id, fmt::format("{{ if ({}) {{ {} }} }}", condition_at(editable, id), self));
    case 3:
      if (jumps.any()) return std::nullopt;
      return editable.replace(
          id, fmt::format("{{ {1} turn{0} = 0; for (; turn{0} < {2}; turn{0}++) {{ {3} }} }}",
                          id - editable.function, any_integer_type(random),
                          random.percent(60) ? std::to_string(random.one_of({2, 3, 4, 8, 17}))
                                             : fmt::format("({} & 7)", editable.operand_at(id, false)),
                          self));
    case 4:
      if (!may_leave_loop_at(program, id)) return std::nullopt;
      return editable.replace(id, fmt::format("{{ if ({}) {}; {} }}", condition_at(editable, id),
                                              random.one_of({"break", "continue"}), self));
    default:
      if (next >= program[program[id].parent].end || program.parent_of(id).kind != Kind::block ||
          !editable.is_plain_statement(next) || jumps_out_of(program, next).leaves)
        return std::nullopt;
      return Edit{{program[id].range.begin, program[next].range.end}, editable.text(next) + " " + self};
  }
}

}  // namespace emifuzz::mutators::c
