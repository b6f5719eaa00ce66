#include "mutators/c/edits/editable.h"

#include <algorithm>

#include <fmt/format.h>

namespace emifuzz::mutators::c {

Editable::Editable(const Program& whole, NodeId root, const Program& other, Random& source, bool has_vectors)
    : program(whole), function(root), donor(other), random(source), may_have_vectors(has_vectors) {
  must_keep_flow = std::ranges::any_of(program.subtree(program.body_of(root)), [&](NodeId id) {
    const Node& node = program[id];
    if (node.kind == Kind::call && node.symbol != kNone) return program.name_of(id).ends_with("alloc");
    return node.kind == Kind::variable && node.children.empty() && !program.symbol_of(id).is_static_storage;
  });
}

bool Editable::is_number(NodeId id) const {
  const Node& node = program[id];
  if (!is_expression(node.kind) || node.kind == Kind::initializer_list || !node.is_value || node.is_frozen ||
      !node.is_evaluated || node.has_macro || node.range.empty() ||
      program.parent_of(id).kind == Kind::expression_statement)
    return false;
  if (!may_have_vectors)
    return is_arithmetic(node.type) || (node.type.category == TypeClass::other && node.type.bytes != 0);
  for (; is_expression(program[id].kind); id = program[id].parent)
    if (program[id].type.category == TypeClass::other) return false;
  return is_arithmetic(node.type) && program[id].type.category != TypeClass::other;
}

bool Editable::steers(NodeId id) const {
  for (; !program[id].is_statement && program[id].parent != kNone; id = program[id].parent) {
    const Node& parent = program.parent_of(id);
    const bool is_on_memory =
        parent.kind == Kind::call && parent.symbol != kNone &&
        program.symbols[parent.symbol].definition == kNone &&
        std::ranges::any_of(parent.children | std::views::drop(1),
                            [&](NodeId argument) { return !is_arithmetic(program[argument].type); });
    if (is_loop(parent.kind) || parent.kind == Kind::subscript ||
        parent.type.category == TypeClass::pointer ||
        (is_on_memory && !program.name_of(program[id].parent).ends_with("_overflow")))
      return true;
  }
  return false;
}

bool Editable::is_plain_statement(NodeId id) const {
  const Node& node = program[id];
  if (!node.is_statement || node.is_frozen || node.range.empty() || node.kind == Kind::declaration ||
      node.kind == Kind::empty_statement)
    return false;
  return std::ranges::none_of(program.subtree(id), [&](NodeId part) {
    const Node& inner = program[part];
    // A block of the heap must be freed once.
    const bool frees =
        inner.kind == Kind::call && inner.symbol != kNone && program.name_of(part).ends_with("free");
    return frees || inner.kind == Kind::label ||
           (inner.kind == Kind::case_label && node.kind != Kind::switch_statement);
  });
}

std::vector<SymbolId> Editable::variables_at(NodeId id) const {
  std::vector<SymbolId> found;
  for (const NodeId other : program.subtree(function)) {
    const Node& node = program[other];
    if (node.symbol == kNone || program.symbol_of(other).is_function || is_among(node.symbol, found))
      continue;
    const NodeId definition = program.symbol_of(other).definition;
    if (node.kind == Kind::reference && definition != kNone && definition < function)
      found.push_back(node.symbol);
    if (node.kind != Kind::variable || node.end > id) continue;
    if (node.parent == function ||
        (!node.children.empty() && program.is_within(id, program[node.parent].parent)))
      found.push_back(node.symbol);
  }
  return found;
}

std::string Editable::operand_at(NodeId id, bool may_be_floating) const {
  std::vector<SymbolId> variables = variables_at(id);
  std::erase_if(variables, [&](SymbolId variable) {
    const Type& type = program.symbols[variable].type;
    return !(may_be_floating ? is_arithmetic(type) : type.is_integer());
  });
  return variables.empty() ? constant() : program.symbols[random.pick(variables)].name;
}

std::string Editable::constant() const {
  if (random.percent(50)) return std::to_string(random.one_of({0, 1, 1, 2, 2, 3, 4, 5, 7, 8}));
  if (random.percent(25)) return fmt::format("(-{})", random.one_of({1, 1, 2, 3, 8, 128, 256, 32768}));
  const int bits = random.percent(60) ? random.one_of({7, 8, 15, 16, 31, 32, 63}) : random.between(3, 63);
  const std::uint64_t value = (std::uint64_t{1} << bits) + static_cast<std::uint64_t>(random.between(-1, 1));
  return fmt::format("{}{}", value,
                     value >> 63 != 0   ? "ULL"
                     : value >> 31 != 0 ? "LL"
                                        : random.one_of({"", "", "U"}));
}

}  // namespace emifuzz::mutators::c
