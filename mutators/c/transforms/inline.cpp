#include <algorithm>
#include <set>

#include "mutators/c/transforms/common/statements.h"

namespace emifuzz::mutators::c {
namespace {

bool is_hidden_by(const Program& program, NodeId callee, NodeId caller) {
  std::set<std::string_view> hiding;
  for (const NodeId id : program.subtree(caller))
    if (program[id].kind == Kind::variable) hiding.insert(program.name_of(id));
  for (const NodeId id : program.subtree(callee)) {
    const SymbolId symbol = program[id].symbol;
    if (program[id].kind != Kind::reference ||
        (symbol != kNone && is_defined_within(program, symbol, callee)))
      continue;
    // An enumerator has no symbol.
    if (hiding.contains(symbol == kNone ? program.text_of(id) : program.name_of(id))) return true;
  }
  return has_local_types(program, caller);
}

bool is_inline_site(const Facts& facts, NodeId id) {
  const Program& program = facts.program;
  const Node& call = program[id];
  if (call.kind != Kind::call || call.symbol == kNone) return false;
  const NodeId callee = program.symbols[call.symbol].definition;
  const NodeId caller = program.root_of(id);
  if (callee >= caller || call.children.size() != program[callee].children.size() ||
      !has_integer_signature(program, callee) || !can_move_parts(program, id) ||
      !can_copy(facts, program.body_of(callee)) || is_hidden_by(program, callee, caller) ||
      uses_frame(program, callee))
    return false;
  return std::ranges::none_of(program.subtree(callee), [&](NodeId inner) {
    const Node& node = program[inner];
    return node.kind == Kind::other_expression ||
           (node.kind == Kind::return_statement &&
            (node.range.empty() || !program.text_of(inner).starts_with("return")));
  });
}

Rewrite rewrite_inline(const Facts& facts, NodeId id, Random& /*random*/) {
  const Program& program = facts.program;
  const NodeId callee = program.symbol_of(id).definition;
  const bool has_result = program[callee].type.is_integer();
  const std::string end = fresh_name("done", id);
  std::vector<Edit> edits;
  for (const NodeId inner : program.subtree(callee)) {
    if (program[inner].kind != Kind::return_statement) continue;
    const Range range = program[inner].range;
    const bool has_value = has_result && !program[inner].children.empty();
    edits.push_back({{range.begin, range.begin + std::string_view("return").size()},
                     has_value ? "{ emi_result = (" : "{"});
    edits.push_back({{range.end - 1, range.end}, fmt::format("{}; goto {}; }}", has_value ? ")" : "", end)});
  }
  // The arguments are evaluated before the parameters can hide the caller's variables.
  std::string arguments;
  std::string parameters;
  for (std::size_t index = 1; index < program[id].children.size(); ++index) {
    const NodeId parameter = program[callee].children[index - 1];
    const std::string& type = program[parameter].type.spelling;
    arguments += fmt::format("{} emi_argument{} = {}; ", type, index, hole(id, program[id].children[index]));
    parameters += fmt::format("{} {} = emi_argument{}; ", type, program.name_of(parameter), index);
  }
  return {fmt::format("({{ {}{}{{ {}{} }} {}:; {}; }})", arguments,
                      has_result ? program[callee].type.spelling + " emi_result = 0; " : "", parameters,
                      edited(program, program.body_of(callee), std::move(edits)), end,
                      has_result ? "emi_result" : "(void)0")};
}

}  // namespace

extern const Mutator kInline = {
    .name = "inline",
    .category = category::kDivide,
    .rule = "putting the body of a function in the place of its call changes nothing",
    .precondition =
        "an earlier function of integers, without labels or static variables, none of whose names the caller "
        "hides",
    .applies = is_inline_site,
    .rewrite = rewrite_inline,
    .needs_extensions = true,
    .weight = 14,
};

}  // namespace emifuzz::mutators::c
