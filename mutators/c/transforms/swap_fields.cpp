#include <algorithm>
#include <set>

#include "mutators/c/transforms/common/text.h"

namespace emifuzz::mutators::c {
namespace {

/// Of `struct name { field; field; };`, each with its semicolon. None for any other declaration.
std::vector<std::string> fields_of(const Program& program, const Declaration& declaration) {
  const std::string_view written = program.text_of(declaration.range);
  if (!written.starts_with("struct") || !declaration.roots.empty() || declaration.names.size() != 1 ||
      written.find_first_of("#@(") != std::string_view::npos)
    return {};
  const std::string text = on_one_line(std::string(written));
  const std::size_t open = text.find('{');
  if (open == std::string::npos || open != text.rfind('{') || !text.ends_with("};") || mentions(text, "[]") ||
      mentions(text, "[0]") || mentions(text, "[1]"))
    return {};
  std::vector<std::string> fields;
  for (std::size_t begin = open + 1, end = 0; (end = text.find(';', begin) + 1) < text.size(); begin = end)
    fields.push_back(text.substr(begin, end - begin));
  return fields;
}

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
    for (const std::size_t index : facts.dependencies.needed_by(user)) involved.insert(index);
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

/// The declarations of the structures that a function needs, and whose fields may be exchanged.
std::vector<std::size_t> structures_for(const Facts& facts, NodeId function) {
  const Program& program = facts.program;
  const std::size_t home = program.declaration_of(function);
  if (home == kNone) return {};
  std::vector<std::size_t> found = facts.dependencies.needed_by(home);
  std::erase_if(found, [&](std::size_t index) {
    return fields_of(program, program.declarations[index]).size() < 2 || !is_layout_hidden(facts, index);
  });
  return found;
}

bool applies(const Facts& facts, NodeId id) {
  return facts.program[id].kind == Kind::function && facts.program.contains(id, Kind::member) &&
         !structures_for(facts, id).empty();
}

Rewrite rewrite(const Facts& facts, NodeId id, Random& random) {
  const std::vector<std::size_t> structures = structures_for(facts, id);
  const Declaration& declaration = facts.program.declarations[random.pick(structures)];
  std::vector<std::string> fields = fields_of(facts.program, declaration);
  const std::size_t first = random.below(fields.size() - 1);
  std::swap(fields[first], fields[first + 1 + random.below(fields.size() - first - 1)]);
  std::string text = on_one_line(std::string(facts.program.text_of(declaration.range)));
  text.erase(text.find('{') + 1);
  for (const std::string& field : fields) text += field;
  return {"@0", text + " };", Placement::over_type};
}

}  // namespace

extern const Mutator kSwapFields = {
    .name = "swap-fields",
    .category = category::kPermute,
    .rule = "exchanging the fields of a structure changes nothing",
    .precondition =
        "no code that can reach the structure initialises it by position, or looks at its size or bytes",
    .applies = applies,
    .rewrite = rewrite,
    .is_structural = true,
};

}  // namespace emifuzz::mutators::c
