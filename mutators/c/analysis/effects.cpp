#include "mutators/c/analysis/effects.h"

#include <algorithm>

#include "mutators/c/analysis/graph.h"

namespace emifuzz::mutators::c {
namespace {

/// Returns the operand of which an lvalue is a part: the structure of a member, the array or vector of an
/// element, or the complex number of a part.
NodeId whole_of(const Program& program, NodeId id) {
  const Node& node = program[id];
  if (node.kind == Kind::parentheses || (node.kind == Kind::member && node.name == "."))
    return node.children[0];
  if (node.kind == Kind::unary && (node.name == "__real" || node.name == "__imag")) return node.children[0];
  if (node.kind != Kind::subscript) return kNone;
  const TypeClass left = program[node.children[0]].type.category;
  const TypeClass right = program[node.children[1]].type.category;
  // A wide integer is of the same class as a vector, and may stand left of a pointer.
  const bool is_vector = left == TypeClass::other && right != TypeClass::pointer && right != TypeClass::array;
  return left == TypeClass::array || is_vector ? node.children[0] : kNone;
}

NodeId base_of(const Program& program, NodeId id) {
  while (whole_of(program, id) != kNone) id = whole_of(program, id);
  return id;
}

bool designates_an_object(const Node& node) {
  return node.kind == Kind::reference || node.kind == Kind::member || node.kind == Kind::subscript ||
         (node.kind == Kind::unary && node.name == "*");
}

bool leaves_order_open(const Node& node) {
  if (node.kind == Kind::binary) return node.name != "&&" && node.name != "||" && node.name != ",";
  return node.kind == Kind::call || node.kind == Kind::assignment || node.kind == Kind::initializer_list;
}

Hazard order_hazard(const Program& program, NodeId id) {
  const Node& node = program[id];
  std::string parts = "the operands of '" + (node.kind == Kind::subscript ? "[]" : node.name) + "'";
  if (node.kind == Kind::call) parts = "the arguments";
  // No rewrite can force the order of initialisers, so no experiment can show that it matters.
  if (node.kind == Kind::initializer_list)
    return program.hazard_at(id, Hazard::Kind::compiler_defined,
                             "the result may depend on the order in which the initialisers are evaluated");
  return program.hazard_at(id, Hazard::Kind::order,
                           "the result depends on the order in which " + parts + " are evaluated");
}

}  // namespace

void Effects::merge(const Effects& other) {
  reads.insert(other.reads.begin(), other.reads.end());
  writes.insert(other.writes.begin(), other.writes.end());
  reads_memory |= other.reads_memory;
  writes_memory |= other.writes_memory;
  is_observable |= other.is_observable;
}

EffectAnalysis::EffectAnalysis(const Program& program) : program_(program) {
  find_taken_addresses();
  summarise_functions();
}

void EffectAnalysis::find_taken_addresses() {
  // Another file can call an external function, and write to an external variable.
  for (SymbolId symbol = 0; program_.has_other_files && symbol < program_.symbols.size(); ++symbol)
    if (program_.symbols[symbol].is_external && !program_.symbols[symbol].is_from_library)
      address_taken_.insert(symbol);
  for (const NodeId id : program_.all()) {
    const Node& node = program_[id];
    if (!is_expression(node.kind) || !node.is_evaluated) continue;
    const Node& parent = program_[node.parent];
    const Node& base = program_[base_of(program_, id)];
    if (base.kind != Kind::reference || base.symbol == kNone) continue;
    const bool decays = node.type.category == TypeClass::array && whole_of(program_, node.parent) != id;
    const bool is_callee = parent.kind == Kind::call && parent.children[0] == id;
    if (decays || (parent.kind == Kind::unary && parent.name == "&") ||
        (program_.symbols[base.symbol].is_function && !is_callee))
      address_taken_.insert(base.symbol);
  }
}

void EffectAnalysis::summarise_functions() {
  const std::size_t through_pointer = program_.symbols.size();
  std::vector<Graph::Edge> calls;
  for (const SymbolId symbol : address_taken_)
    if (program_.symbols[symbol].is_function) calls.emplace_back(through_pointer, symbol);

  std::vector<Effects> own(through_pointer + 1);
  for (SymbolId symbol = 0; symbol < through_pointer; ++symbol) {
    const Symbol& function = program_.symbols[symbol];
    if (!function.is_function) continue;
    Effects& effects = own[symbol];
    if (function.definition == kNone) {
      effects.reads_memory = function.purity != Purity::computes;
      effects.writes_memory = function.purity == Purity::writes_memory || function.purity == Purity::anything;
      effects.is_observable = function.purity >= Purity::prints;
      // An unknown function may call back, as qsort does.
      if (function.purity == Purity::anything) calls.emplace_back(symbol, through_pointer);
      continue;
    }
    // There are no summaries yet, so this leaves out what its calls do.
    effects = walk(program_.body_of(function.definition), nullptr);
    const auto is_local = [&](SymbolId variable) { return !program_.symbols[variable].is_static_storage; };
    std::erase_if(effects.reads, is_local);
    std::erase_if(effects.writes, is_local);
    for (const NodeId id : program_.subtree(function.definition))
      if (program_[id].kind == Kind::call && program_[id].is_evaluated)
        calls.emplace_back(symbol, std::min(program_[id].symbol, through_pointer));
  }

  const Graph call_graph(through_pointer + 1, calls);
  for (SymbolId symbol = 0; symbol <= through_pointer; ++symbol) {
    if (symbol != through_pointer && !program_.symbols[symbol].is_function) continue;
    Effects& summary = summaries_[symbol == through_pointer ? kNone : symbol];
    const std::vector<SymbolId> callees = call_graph.closure({symbol});
    for (const SymbolId callee : callees) summary.merge(own[callee]);
    for (const SymbolId caller : call_graph.predecessors(symbol))
      if (std::ranges::binary_search(callees, caller)) recursive_.insert(symbol);
  }
}

void EffectAnalysis::add_access(NodeId lvalue, bool is_write, Effects& effects) const {
  const Node& base = program_[base_of(program_, lvalue)];
  if (base.kind != Kind::reference) {
    (is_write ? effects.writes_memory : effects.reads_memory) = true;
  } else if (base.symbol != kNone && !program_.symbols[base.symbol].is_function) {
    (is_write ? effects.writes : effects.reads).insert(base.symbol);
  }
}

Effects EffectAnalysis::walk_address(NodeId id, std::vector<Hazard>* hazards) const {
  const Node& node = program_[id];
  if (node.kind != Kind::parentheses && !designates_an_object(node)) return walk(id, hazards);
  Effects effects;
  for (const NodeId child : node.children) {
    const Effects part =
        child == whole_of(program_, id) ? walk_address(child, hazards) : walk(child, hazards);
    if (hazards != nullptr && interfere(effects, part)) hazards->push_back(order_hazard(program_, id));
    effects.merge(part);
  }
  return effects;
}

Effects EffectAnalysis::walk(NodeId id, std::vector<Hazard>* hazards) const {
  const Node& node = program_[id];
  if (!node.is_evaluated) return {};
  if (node.kind == Kind::unary && node.name == "&") return walk_address(node.children[0], hazards);
  if (designates_an_object(node)) {
    Effects effects = walk_address(id, hazards);
    if (node.type.category != TypeClass::array) add_access(id, false, effects);
    return effects;
  }

  Effects effects;
  for (const NodeId child : node.children) {
    const bool is_only_stored_to = node.kind == Kind::assignment && node.name == "=" && child == id + 1;
    const Effects part = is_only_stored_to ? walk_address(child, hazards) : walk(child, hazards);
    if (hazards != nullptr && leaves_order_open(node) && interfere(effects, part))
      hazards->push_back(order_hazard(program_, id));
    effects.merge(part);
  }
  // A store or a call happens after its operands are evaluated.
  if (is_store(node)) add_access(node.children[0], true, effects);
  if (node.kind == Kind::call && summaries_.contains(node.symbol)) effects.merge(summaries_.at(node.symbol));
  if (node.kind == Kind::variable) effects.writes.insert(node.symbol);
  // Among the expressions that we do not model, va_arg and the atomic operations have effects.
  if (node.kind == Kind::other_expression && !node.children.empty()) {
    const Node& first = program_[node.children[0]];
    effects.writes_memory |= first.is_frozen && first.is_evaluated && !first.type.is_integer();
  }
  return effects;
}

Effects EffectAnalysis::of(NodeId id) const {
  const Node& node = program_[id];
  return node.kind == Kind::function ? summaries_.at(node.symbol) : walk(id, nullptr);
}

bool EffectAnalysis::disturbs(const Effects& writer, const Effects& other) const {
  const auto is_exposed = [&](SymbolId symbol) { return is_address_taken(symbol); };
  const bool other_uses_memory = other.reads_memory || other.writes_memory;
  if (writer.writes_memory && (other_uses_memory || std::ranges::any_of(other.reads, is_exposed)))
    return true;
  return std::ranges::any_of(writer.writes, [&](SymbolId symbol) {
    return other.reads.contains(symbol) || other.writes.contains(symbol) ||
           (other_uses_memory && is_exposed(symbol));
  });
}

bool EffectAnalysis::interfere(const Effects& first, const Effects& second) const {
  return (first.is_observable && second.is_observable) || disturbs(first, second) || disturbs(second, first);
}

std::vector<Hazard> EffectAnalysis::order_hazards() const {
  std::vector<Hazard> hazards;
  for (const NodeId function : program_.functions()) walk(program_.body_of(function), &hazards);
  return hazards;
}

}  // namespace emifuzz::mutators::c
