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

}  // namespace

std::vector<std::string> shape_of(const Program& program) {
  std::set<std::string> traits;
  for (const Node& node : program.nodes) traits.insert(trait_of(program, node));
  traits.erase("");
  // A bug in a loop pass seldom cares which arithmetic the loop does.
  if (traits.contains("loop"))
    for (const char* arithmetic : {"shift", "multiplication", "division"}) traits.erase(arithmetic);
  return {traits.begin(), traits.end()};
}

}  // namespace emifuzz::mutators::c
