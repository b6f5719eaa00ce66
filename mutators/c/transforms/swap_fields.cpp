#include <algorithm>
#include <set>

#include "mutators/c/transforms/common/text.h"

namespace emifuzz::mutators::c {
namespace {

bool may_see_layout(const Program& program, NodeId id) {
  const Node& node = program[id];
  const auto is_pointer = [&](NodeId part) {
    const TypeClass category = program[part].type.category;
    return program[part].kind != Kind::literal &&
           (category == TypeClass::pointer || category == TypeClass::array);
  };
  if (node.kind == Kind::initializer_list)
    return node.type.spelling.empty() && std::ranges::any_of(node.children, [&](NodeId value) {
             return !program.text_of(value).starts_with('.');
           });
  if (node.kind == Kind::call && (node.symbol == kNone || program.symbols[node.symbol].definition == kNone))
    return std::any_of(node.children.begin() + 1, node.children.end(), is_pointer);
  // The harness of a suite knows the size of each external variable.
  if (node.kind == Kind::variable && node.parent == kNone && node.type.spelling.empty())
    return program.symbols[node.symbol].is_external && !program.function_named("main");
  return (node.kind == Kind::cast && is_pointer(id + 1)) || (!node.is_evaluated && is_expression(node.kind));
}

bool is_layout_hidden(const Facts& facts, std::size_t type) {
  const Program& program = facts.program;
  std::set<std::size_t> involved;
  for (const std::size_t user : facts.dependencies.users_of(type))
    for (const std::size_t index : facts.dependencies.needed_by({user})) involved.insert(index);
  return std::ranges::none_of(involved, [&](std::size_t index) {
    const Declaration& declaration = program.declarations[index];
    const std::string_view text = program.text_of(declaration.range);
    for (const char* word : {"sizeof", "offsetof", "union", "void *", "void*"})
      if (mentions(text, word)) return true;
    return std::ranges::any_of(declaration.roots, [&](NodeId root) {
      return std::ranges::any_of(program.subtree(root),
                                 [&](NodeId id) { return may_see_layout(program, id); });
    });
  });
}

/// Returns the declarations of the structures that a function needs, and whose fields may be exchanged.
std::vector<std::size_t> structures_for(const Facts& facts, NodeId function) {
  const Program& program = facts.program;
  const std::size_t home = program.declaration_of(function);
  // Another file would keep the old order.
  if (home == kNone || program.has_other_files) return {};
  std::vector<std::size_t> found = facts.dependencies.needed_by({home});
  std::erase_if(found, [&](std::size_t index) {
    const Declaration& declaration = program.declarations[index];
    // The text goes into a step, on one line.
    return declaration.fields.size() < 2 ||
           program.text_of(declaration.range).find_first_of("#@") != std::string_view::npos ||
           declaration.names.size() != 1 || !is_layout_hidden(facts, index);
  });
  return found;
}

bool is_swap_fields_site(const Facts& facts, NodeId id) {
  return facts.program[id].kind == Kind::function && facts.program.contains(id, Kind::member) &&
         !structures_for(facts, id).empty();
}

Rewrite rewrite_swap_fields(const Facts& facts, NodeId id, Random& random) {
  const std::vector<std::size_t> structures = structures_for(facts, id);
  const Declaration& declaration = facts.program.declarations[random.pick(structures)];
  const std::vector<Range>& fields = declaration.fields;
  const std::size_t first = random.below(fields.size() - 1);
  const Range one = fields[first];
  const Range other = fields[first + 1 + random.below(fields.size() - first - 1)];
  std::string text;
  for (const Range part : {Range{declaration.range.begin, one.begin}, other, Range{one.end, other.begin}, one,
                           Range{other.end, declaration.range.end}})
    text += facts.program.text_of(part);
  return {"@0", on_one_line(text), Placement::over_type};
}

}  // namespace

extern const Mutator kSwapFields = {
    .name = "swap-fields",
    .category = category::kPermute,
    .rule = "exchanging the fields of a structure changes nothing",
    .precondition =
        "no code that can reach the structure initialises it by position, or looks at its size or bytes",
    .applies = is_swap_fields_site,
    .rewrite = rewrite_swap_fields,
};

}  // namespace emifuzz::mutators::c
