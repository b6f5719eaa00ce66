#include <algorithm>
#include <set>

#include "mutators/c/transforms/common/locals.h"

namespace emifuzz::mutators::c {
namespace {

/// Returns the field's name or the element's number, or "" if this use is not of one plain integer.
std::string part_at(const Program& program, NodeId use) {
  const NodeId id = program[use].parent;
  const Node& access = program[id];
  if (!access.type.is_integer() || access.type.is_volatile || access.is_bit_field || access.has_macro)
    return "";
  const std::string text(program.text_of(id));
  const std::vector<Token> tokens = tokenize(text);
  const bool is_field = access.kind == Kind::member && access.name == "." && tokens.size() == 3;
  const bool is_element = access.kind == Kind::subscript && tokens.size() == 4 &&
                          tokens[2].text.size() == 1 && tokens[2].kind == TokenKind::number &&
                          program[use].type.category == TypeClass::array;
  return is_field || is_element ? std::string(tokens[2].text) : "";
}

bool has_plain_value(const Facts& facts, const Local& local) {
  const Program& program = facts.program;
  if (local.value == kNone) return true;
  const Node& list = program[local.value];
  return list.kind == Kind::initializer_list && program[local.variable].type.category == TypeClass::array &&
         !facts.effects.of(local.value).changes_something() &&
         std::ranges::all_of(list.children, [&](NodeId value) {
           return is_replaceable_integer(program[value]) && program[value].kind != Kind::other_expression;
         });
}

std::vector<Local> scatterable_locals(const Facts& facts, NodeId block) {
  const Program& program = facts.program;
  std::vector<Local> locals = locals_of(facts, block);
  std::erase_if(locals, [&](const Local& local) {
    // The fields of a union are one variable, and a named type may be needed further on.
    const std::string text = edited(program, program[local.variable].parent);
    const bool is_structure =
        text.starts_with("struct {") || (text.starts_with("struct") && !mentions(text, "{"));
    return (program[local.variable].type.category != TypeClass::array &&
            (!is_structure || mentions(program.text, "union"))) ||
           !has_plain_value(facts, local) ||
           std::ranges::any_of(local.uses, [&](NodeId use) { return part_at(program, use).empty(); });
  });
  return locals;
}

bool is_scatter_site(const Facts& facts, NodeId id) { return !scatterable_locals(facts, id).empty(); }

Rewrite rewrite_scatter(const Facts& facts, NodeId id, Random& random) {
  const Program& program = facts.program;
  const std::vector<Local> locals = scatterable_locals(facts, id);
  const Local& local = random.pick(locals);
  std::vector<Edit> edits;
  std::set<std::string> declared;
  std::string declarations;
  for (const NodeId use : local.uses) {
    const Node& access = program.parent_of(use);
    const std::string part = part_at(program, use);
    const std::string name = fresh_name("piece", local.variable) + "_" + part;
    edits.push_back({access.range, name});
    if (!declared.insert(part).second) continue;
    std::string value;
    if (local.value != kNone) {
      const std::vector<NodeId>& values = program[local.value].children;
      const auto index = static_cast<std::size_t>(part[0] - '0');
      value = " = " + (index < values.size() ? edited(program, values[index]) : "0");
    }
    declarations += fmt::format("{} {}{}; ", access.type.spelling, name, value);
  }
  edits.push_back({program.parent_of(local.variable).range, declarations});
  return {edited(program, id, std::move(edits))};
}

}  // namespace

extern const Mutator kScatter = {
    .name = "scatter",
    .category = category::kDivide,
    .rule =
        "keeping the fields of a local structure, or the elements of an array, in variables of their own "
        "changes nothing",
    .precondition =
        "each use is of one integer field or constant element; only an array may have an initialiser",
    .applies = is_scatter_site,
    .rewrite = rewrite_scatter,
    .weight = 15,
};

}  // namespace emifuzz::mutators::c
