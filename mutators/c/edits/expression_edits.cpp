#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "mutators/c/edits/editable.h"

namespace emifuzz::mutators::c {
namespace {

bool is_floating(const Node& node) { return node.type.category == TypeClass::floating; }

std::string_view arithmetic_operator(bool on_floats, Random& random) {
  if (on_floats) return random.one_of({"+", "-", "*"});
  return random.one_of({"+", "+", "-", "-", "*", "&", "&", "|", "|", "^", "^", "/", "%"});
}

std::string_view operator_like(std::string_view old, bool on_floats, Random& random) {
  if (old == "&&" || old == "||")
    return on_floats ? (old == "&&" ? "||" : "&&") : random.one_of({"&&", "||", "&", "|"});
  if (is_among(old, {"<", "<=", ">", ">=", "==", "!="}))
    return random.one_of({"<", "<=", ">", ">=", "==", "!="});
  if (is_among(old, {"<<", ">>", "/", "%"}) && !on_floats)
    return random.one_of({"<<", ">>", ">>", "/", "%", "*", "&"});
  return arithmetic_operator(on_floats, random);
}

bool has_effects(const Program& program, NodeId id) {
  return std::ranges::any_of(program.subtree(id), [&](NodeId part) {
    return is_store(program[part]) || program[part].kind == Kind::call ||
           program[part].kind == Kind::statement_expression;
  });
}

/// What steers mostly stays, since most changes there leave no call defined.
bool is_open_to_change(const Editable& editable, NodeId id, int chance_if_steering) {
  return editable.is_number(id) &&
         (!editable.steers(id) || (!editable.must_keep_flow && editable.random.percent(chance_if_steering)));
}

}  // namespace

std::optional<Edit> change_constant(const Editable& editable, NodeId id) {
  const Program& program = editable.program;
  Random& random = editable.random;
  if (program[id].kind != Kind::literal || !is_open_to_change(editable, id, 40)) return std::nullopt;
  if (is_floating(program[id]))
    return editable.replace(
        id, fmt::format("({}{})", random.one_of({"0.0", "-0.0", "1.0", "-1.0", "0.5", "2.0", "3.0"}),
                        program[id].type.bytes == 4 ? "f" : ""));
  const std::uint64_t value = std::strtoull(editable.text(id).c_str(), nullptr, 0);
  const bool is_count = is_among(program.parent_of(id).name, {"<<", ">>", "<<=", ">>="});
  if (is_count && random.percent(50))
    return editable.replace(id, std::to_string(random.one_of({1, 7, 8, 15, 16, 24, 31})));
  if (is_count || editable.steers(id) || random.percent(40))
    return editable.replace(
        id,
        literal_of(value == 0 ? 1 : random.one_of({value - 1, value + 1, value + 1, value * 2, value / 2}),
                   program[id].type.is_integer() ? program[id].type : Type{.bits = 64}));
  return editable.replace(id, random.percent(20) ? editable.operand_at(id, false) : editable.constant());
}

std::optional<Edit> change_operator(const Editable& editable, NodeId id) {
  const Program& program = editable.program;
  const Node& node = program[id];
  if ((node.kind != Kind::binary && node.kind != Kind::assignment) || node.name == "," || node.is_frozen ||
      node.has_macro || node.range.empty() || !is_open_to_change(editable, node.children[1], 15))
    return std::nullopt;
  const NodeId left = node.children[0];
  const bool on_floats = is_floating(program[left]) || is_floating(program[node.children[1]]);
  if (node.kind == Kind::binary) {
    if (!editable.is_number(left)) return std::nullopt;
    return editable.replace(id, fmt::format("(({}) {} ({}))", editable.text(left),
                                            operator_like(node.name, on_floats, editable.random),
                                            editable.text(node.children[1])));
  }
  if (editable.must_keep_flow || !is_arithmetic(program[left].type)) return std::nullopt;
  const std::string_view sign =
      node.name != "=" && editable.random.percent(15)
          ? ""
          : operator_like(std::string_view(node.name).substr(0, node.name.size() - 1), on_floats,
                          editable.random);
  return Edit{{program[left].range.end, program[node.children[1]].range.begin}, fmt::format(" {}= ", sign)};
}

std::optional<Edit> change_variable(const Editable& editable, NodeId id) {
  const Node& node = editable.program[id];
  if (node.kind != Kind::reference || !is_open_to_change(editable, id, 25)) return std::nullopt;
  const std::string other = editable.operand_at(id, is_floating(node));
  return other == editable.text(id) ? std::nullopt : std::optional(editable.replace(id, other));
}

std::optional<Edit> extend_expression(const Editable& editable, NodeId id) {
  const Node& node = editable.program[id];
  Random& random = editable.random;
  if (node.kind == Kind::literal || node.kind == Kind::parentheses || !is_open_to_change(editable, id, 20))
    return std::nullopt;
  const bool on_floats = is_floating(node);
  const std::string self = "(" + editable.text(id) + ")";
  const std::string other = random.percent(50) ? editable.operand_at(id, on_floats) : editable.constant();
  const auto becomes = [&](const std::string& text) { return editable.replace(id, "(" + text + ")"); };
  if (editable.steers(id))
    return becomes(random.percent(50)
                       ? fmt::format("({}){}", any_integer_type(random), self)
                       : self + random.one_of({" + 1", " - 1", " * 2", " / 2", " ^ 1", " % 3", " & 7"}));
  switch (random.below(has_effects(editable.program, id) ? 7 : 10)) {
    case 0:
    case 1:
      return becomes(fmt::format(
          "({}){}", on_floats ? random.one_of({"float", "double", "int"}) : any_integer_type(random), self));
    case 2: return becomes((on_floats ? "-" : random.one_of({"-", "~", "!"})) + self);
    case 3:
    case 4: return becomes(fmt::format("{} {} {}", self, arithmetic_operator(on_floats, random), other));
    case 5:
      if (on_floats) return becomes(fmt::format("{} - {}", other, self));
      return becomes(fmt::format("{} {} {}", self, random.one_of({"<<", ">>"}),
                                 random.one_of({1, 2, 3, 7, 8, 15, 16, 31})));
    case 6:
      return becomes(fmt::format("{} {} {} ? {} : {}", editable.operand_at(id, true),
                                 operator_like("<", false, random), editable.constant(), self, other));
    case 7: return becomes(fmt::format("{0} < 0 ? -{0} : {0}", self));
    default:
      return becomes(
          fmt::format("{0} {1} {2} ? {0} : {2}", self, random.one_of({"<", ">", "<=", ">="}), other));
  }
}

std::optional<Edit> drop_operand(const Editable& editable, NodeId id) {
  const Node& node = editable.program[id];
  if (!is_among(node.kind, std::initializer_list<Kind>{Kind::binary, Kind::conditional, Kind::cast}) ||
      !is_open_to_change(editable, id, 10) || (editable.must_keep_flow && has_effects(editable.program, id)))
    return std::nullopt;
  const NodeId kept = editable.random.pick(node.children);
  if (!editable.is_number(kept) || is_floating(editable.program[kept]) != is_floating(node))
    return std::nullopt;
  return editable.replace(id, "(" + editable.text(kept) + ")");
}

}  // namespace emifuzz::mutators::c
