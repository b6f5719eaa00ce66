#include "mutators/c/transforms/common/locals.h"

#include <algorithm>

namespace emifuzz::mutators::c {

std::vector<Local> locals_of(const Facts& facts, NodeId block) {
  const Program& program = facts.program;
  if (program[block].kind != Kind::block || !can_move(program, block)) return {};
  std::vector<Local> locals;
  std::string text;
  std::vector<Token> tokens;
  for (const NodeId statement : program[block].children) {
    const Node& declaration = program[statement];
    if (declaration.kind != Kind::declaration || declaration.children.size() != 1 ||
        declaration.range.empty())
      continue;
    const NodeId id = declaration.children[0];
    const Node& variable = program[id];
    if (variable.kind != Kind::variable || program.symbols[variable.symbol].is_static_storage ||
        variable.type.is_volatile || facts.effects.is_address_taken(variable.symbol) ||
        mentions(program.text_of(statement), "__attribute__") || mentions(program.text_of(statement), "enum"))
      continue;
    Local local{id, variable.children.empty() ? kNone : variable.children[0],
                program.uses_of(variable.symbol, block)};
    if (tokens.empty()) tokens = tokenize(text = program.text_of(block));
    // A use that the tree does not show, as in `typeof`, makes one word too many.
    const auto words =
        static_cast<std::size_t>(std::ranges::count(tokens, program.name_of(id), &Token::text));
    const auto is_in_sight = [&](NodeId use) {
      return !program[use].range.empty() && !program[use].has_macro && !program[use].is_frozen &&
             !program.is_within(use, id);
    };
    if (words == local.uses.size() + 1 && !local.uses.empty() &&
        std::ranges::all_of(local.uses, is_in_sight) &&
        (local.value == kNone || !program[local.value].range.empty()))
      locals.push_back(std::move(local));
  }
  return locals;
}

std::vector<Local> integer_locals_of(const Facts& facts, NodeId block) {
  std::vector<Local> locals = locals_of(facts, block);
  std::erase_if(locals, [&](const Local& local) {
    return !facts.program[local.variable].type.is_integer() || local.value == kNone ||
           facts.program[local.value].kind == Kind::initializer_list;
  });
  return locals;
}

void relocate(const Program& program, const Local& local, const std::string& place,
              const std::string& declaration, std::vector<Edit>& edits) {
  const Range head{program.parent_of(local.variable).range.begin, program[local.value].range.begin};
  edits.push_back({head, fmt::format("{} {} = ", declaration, place)});
  for (const NodeId use : local.uses) edits.push_back({program[use].range, place});
}

}  // namespace emifuzz::mutators::c
