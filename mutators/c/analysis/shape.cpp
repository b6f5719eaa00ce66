#include "mutators/c/analysis/shape.h"

#include <set>

namespace emifuzz::mutators::c {
namespace {

std::string trait_of(const Program& program, const Node& node) {
  if (is_loop(node.kind)) return "loop";
  if (node.kind == Kind::switch_statement) return "switch";
  if (node.is_bit_field) return "bit-field";
  if (node.type.category == TypeClass::floating) return "floating point";
  if (node.kind == Kind::call && node.symbol != kNone &&
      program.symbols[node.symbol].name.starts_with("__builtin_"))
    return "built-in";
  if (node.kind != Kind::binary && node.kind != Kind::assignment) return "";
  if (node.name.starts_with("<<") || node.name.starts_with(">>")) return "shift";
  if (node.name.starts_with('*')) return "multiplication";
  return node.name.starts_with('/') || node.name.starts_with('%') ? "division" : "";
}

bool is_in_loop(const Program& program, NodeId id) {
  while (id != kNone && !is_loop(program[id].kind)) id = program[id].parent;
  return id != kNone;
}

/// One flag turns off the whole vectoriser, so these have to tell its bugs apart.
std::string trait_of_loop(const Program& program, NodeId id) {
  const Node& node = program[id];
  const bool is_branch = node.kind == Kind::if_statement || node.kind == Kind::conditional;
  const bool stores_element = is_store(node) && program[node.children[0]].kind == Kind::subscript;
  if (!(is_branch || stores_element) || !is_in_loop(program, id)) return "";
  return is_branch ? "branch" : "array store";
}

}  // namespace

std::vector<std::string> shape_of(const Program& program) {
  std::set<std::string> traits;
  for (const NodeId id : program.all())
    traits.insert({trait_of(program, program[id]), trait_of_loop(program, id)});
  traits.erase("");
  // Compilers lower these in passes of their own.
  for (const char* type : {"_BitInt", "__int128", "_Atomic"})
    if (program.text.find(type) != std::string::npos) traits.insert(type);
  // A bug in a loop pass seldom cares which arithmetic the loop does.
  if (traits.contains("loop"))
    for (const char* arithmetic : {"shift", "multiplication", "division"}) traits.erase(arithmetic);
  return {traits.begin(), traits.end()};
}

}  // namespace emifuzz::mutators::c
