#include <optional>
#include <set>

#include "mutators/c/transforms/common/statements.h"

namespace emifuzz::mutators::c {
namespace {

bool is_visible_before(const Program& program, SymbolId id, NodeId function) {
  const Symbol& symbol = program.symbols[id];
  // A library function that we do not know may care who calls it.
  if (symbol.definition == kNone) return symbol.purity != Purity::anything;
  return symbol.definition < function;
}

/// Returns the locals that a statement shares with the rest of its function, or nothing if it cannot move.
std::optional<std::set<SymbolId>> shared_locals(const Program& program, NodeId id) {
  const NodeId function = program.root_of(id);
  std::set<SymbolId> shared;
  for (const NodeId inner : program.subtree(id)) {
    const Node& node = program[inner];
    if (node.kind == Kind::other_expression) return std::nullopt;
    if (node.kind != Kind::reference || node.symbol == kNone || is_defined_within(program, node.symbol, id) ||
        is_visible_before(program, node.symbol, function))
      continue;
    if (!is_defined_within(program, node.symbol, function) || !node.type.is_integer() || node.has_macro ||
        node.range.empty())
      return std::nullopt;
    shared.insert(node.symbol);
  }
  return shared;
}

bool is_outline_site(const Facts& facts, NodeId id) {
  const Program& program = facts.program;
  const Node& node = program[id];
  if (!takes_code_before(node) || node.kind == Kind::declaration || node.children.empty() ||
      jumps_out_of(program, id).any() || !shared_locals(program, id) || !can_copy(facts, id) ||
      keeps_function_from_ending(facts, id) || uses_frame(program, id))
    return false;
  // The types and prototypes of a function cannot be named outside it.
  const NodeId function = program.root_of(id);
  for (const char* word : {"register", "typeof", "extern"})
    if (mentions(program.text_of(function), word)) return false;
  return !has_local_types(program, function);
}

Rewrite rewrite_outline(const Facts& facts, NodeId id, Random& random) {
  const Program& program = facts.program;
  const Effects effects = facts.effects.of(id);
  const std::vector<SymbolId> set = facts.flow.integers_at(id);
  const std::set<SymbolId> shared = shared_locals(program, id).value();
  std::string parameters;
  std::string arguments;
  std::vector<Edit> edits;
  for (const SymbolId index : shared) {
    const Symbol& symbol = program.symbols[index];
    const bool by_value = !effects.writes.contains(index) && !facts.effects.is_address_taken(index) &&
                          !symbol.is_static_storage && is_among(index, set);
    const char* comma = parameters.empty() ? "" : ", ";
    parameters += fmt::format("{}{}{}{} {}{}", comma, symbol.type.is_const ? "const " : "",
                              symbol.type.is_volatile ? "volatile " : "", symbol.type.spelling,
                              by_value ? "" : "*", symbol.name);
    arguments += fmt::format("{}{}{}", comma, by_value ? "" : "&", symbol.name);
    if (by_value) continue;
    for (const NodeId use : program.uses_of(index, id))
      edits.push_back({program[use].range, "(*" + symbol.name + ")"});
  }
  const std::string name = fresh_name("part", id);
  return {fmt::format("{}({});", name, arguments),
          fmt::format("{}static void {}({}) {{ {} }}",
                      random.percent(50) && facts.has_extensions ? "__attribute__((noinline)) " : "", name,
                      parameters.empty() ? "void" : parameters, edited(program, id, std::move(edits)))};
}

}  // namespace

extern const Mutator kOutline = {
    .name = "outline",
    .category = category::kDivide,
    .rule = "moving a statement into a function of its own changes nothing",
    .precondition = "no jump leads into or out of it, and the local variables that it shares are integers",
    .applies = is_outline_site,
    .rewrite = rewrite_outline,
    .weight = 12,
};

}  // namespace emifuzz::mutators::c
