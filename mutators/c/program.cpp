#include "mutators/c/program.h"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

namespace emifuzz::mutators::c {

bool Program::contains(NodeId id, Kind kind) const {
  return std::ranges::any_of(subtree(id), [&](NodeId inner) { return nodes[inner].kind == kind; });
}

NodeId Program::root_of(NodeId id) const {
  while (nodes[id].parent != kNone) id = nodes[id].parent;
  return id;
}

NodeId Program::statement_of(NodeId id) const {
  while (id != kNone && !nodes[id].is_statement) id = nodes[id].parent;
  return id;
}

NodeId Program::without_parentheses(NodeId id) const {
  while (nodes[id].kind == Kind::parentheses) id = nodes[id].children.front();
  return id;
}

std::vector<NodeId> Program::uses_of(SymbolId symbol, NodeId within) const {
  std::vector<NodeId> uses;
  for (const NodeId id : subtree(within))
    if (nodes[id].kind == Kind::reference && nodes[id].symbol == symbol) uses.push_back(id);
  return uses;
}

std::vector<NodeId> Program::functions() const {
  std::vector<NodeId> found;
  for (NodeId id = 0; id < nodes.size(); id = nodes[id].end)
    if (nodes[id].kind == Kind::function) found.push_back(id);
  return found;
}

std::optional<NodeId> Program::function_named(std::string_view name) const {
  for (const NodeId function : functions())
    if (name_of(function) == name) return function;
  return std::nullopt;
}

std::vector<NodeId> Program::parameters_of(NodeId function) const {
  return {nodes[function].children.begin(), nodes[function].children.end() - 1};
}

std::size_t Program::declaration_of(NodeId id) const {
  const NodeId root = root_of(id);
  // Declarations are in the order of the text, so the search can begin where the root does.
  const auto first = std::ranges::upper_bound(declarations, nodes[root].range.begin, {},
                                              [](const Declaration& entry) { return entry.range.end; });
  for (auto index = static_cast<std::size_t>(first - declarations.begin()); index < declarations.size();
       ++index)
    if (std::ranges::count(declarations[index].roots, root) != 0) return index;
  return kNone;
}

bool is_store(const Node& node) {
  return node.kind == Kind::assignment ||
         (node.kind == Kind::unary && (node.name == "++" || node.name == "--"));
}

bool is_comparison(const Node& node) {
  const std::string& name = node.name;
  return node.kind == Kind::binary &&
         (name == "<" || name == "<=" || name == ">" || name == ">=" || name == "==" || name == "!=");
}

bool is_replaceable_integer(const Node& node) {
  // A bit-field is promoted by its width, which no cast can imitate.
  return is_expression(node.kind) && node.kind != Kind::initializer_list && node.type.is_integer() &&
         node.is_value && !node.is_frozen && !node.is_bit_field && !node.range.empty();
}

std::uint64_t convert(std::uint64_t bits, const Type& type) {
  if (type.bits >= 64) return bits;
  const std::uint64_t mask = (std::uint64_t{1} << type.bits) - 1;
  const bool is_negative = type.is_signed && ((bits >> (type.bits - 1)) & 1) != 0;
  return is_negative ? bits | ~mask : bits & mask;
}

std::string literal_of(std::uint64_t bits, const Type& type) {
  bits = convert(bits, type);
  std::string suffix = type.is_signed || type.bits < 32 ? "" : "U";
  if (type.spelling.ends_with("long")) suffix += type.spelling.ends_with("long long") ? "LL" : "L";
  const auto value = static_cast<std::int64_t>(bits);
  if (!type.is_signed || value >= 0) return fmt::format("{}{}", bits, suffix);
  // The lowest value has no literal: its magnitude does not fit the type.
  if (value == std::numeric_limits<std::int64_t>::min() || value == std::numeric_limits<std::int32_t>::min())
    return fmt::format("({}{} - 1)", value + 1, suffix);
  return fmt::format("({}{})", value, suffix);
}

}  // namespace emifuzz::mutators::c
