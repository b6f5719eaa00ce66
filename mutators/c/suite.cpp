#include "mutators/c/suite.h"

#include <algorithm>
#include <set>

#include "mutators/c/analysis/dependencies.h"

namespace emifuzz::mutators::c {
namespace {

/// Says why the harness cannot call an external function, or returns "" if it can.
std::string_view obstacle_to(const Program& program, const EffectAnalysis& effects, NodeId function) {
  const Type& result = program[function].type;
  if (!std::ranges::all_of(program.parameters_of(function),
                           [&](NodeId parameter) { return program[parameter].type.is_integer(); }))
    return "a parameter is no integer";
  if (!result.is_integer() && result.category != TypeClass::none) return "the result is no integer";
  return effects.of(function).is_observable ? "it prints, or calls what is not in this file" : "";
}

bool is_external(const Program& program, NodeId function) {
  return program.symbol_of(function).is_external && !program[function].is_frozen;
}

bool defines_static_variable(const Program& program, NodeId root) {
  return std::ranges::any_of(program.subtree(root), [&](NodeId id) {
    if (program[id].kind != Kind::variable) return false;
    const Symbol& symbol = program.symbol_of(id);
    return symbol.is_static_storage && !symbol.is_external && !symbol.type.is_const;
  });
}

/// A larger variable keeps its zeros, as its values would swamp a report.
constexpr std::size_t kMostRefilledWords = 1024;

bool is_refilled(const Program& program, const Unit& unit, SymbolId id) {
  const Symbol& symbol = program.symbols[id];
  std::size_t words = 0;
  for (const Field& field : symbol.layout.fields) words += field.words() * symbol.layout.elements;
  const auto initialises = [&](std::size_t index) {
    return std::ranges::any_of(program.declarations[index].roots, [&](NodeId root) {
      return program[root].symbol == id && !program[root].children.empty();
    });
  };
  return words > 0 && words <= kMostRefilledWords && !program[symbol.definition].range.empty() &&
         std::ranges::none_of(unit.declarations, initialises);
}

}  // namespace

std::vector<Unit> find_units(const Program& program, const EffectAnalysis& effects) {
  const Dependencies dependencies(program);
  std::vector<Unit> units;
  std::vector<NodeId> entries = program.functions();
  std::erase_if(entries, [&](NodeId function) {
    return program.declaration_of(function) == kNone || !is_external(program, function) ||
           !obstacle_to(program, effects, function).empty();
  });
  // Callers come after what they call, and a function is tested through its caller if it has one.
  std::set<std::size_t> covered;
  for (const NodeId function : entries | std::views::reverse) {
    const std::size_t home = program.declaration_of(function);
    if (covered.contains(home)) continue;
    Unit unit{.entry = function, .declarations = dependencies.needed_by({home})};
    covered.insert(unit.declarations.begin(), unit.declarations.end());
    for (const std::size_t index : unit.declarations) {
      const Declaration& declaration = program.declarations[index];
      for (const std::string& name : declaration.names)
        if (std::ranges::binary_search(program.own_names, name)) unit.own_names.push_back(name);
      for (const NodeId root : declaration.roots) {
        const Symbol& symbol = program.symbol_of(root);
        unit.has_hidden_state |= defines_static_variable(program, root);
        if (symbol.is_function) {
          unit.functions.push_back(root);
        } else if (symbol.is_external && !symbol.type.is_const && symbol.definition == root) {
          unit.state.push_back(program[root].symbol);
        }
      }
    }
    for (const SymbolId id : unit.state)
      if (is_refilled(program, unit, id)) unit.refilled.push_back(id);
    units.push_back(std::move(unit));
  }
  std::ranges::reverse(units);
  return units;
}

std::vector<UncalledFunction> find_uncalled(const Program& program, const EffectAnalysis& effects,
                                            const std::vector<Unit>& units) {
  std::set<NodeId> called;
  for (const Unit& unit : units) called.insert(unit.functions.begin(), unit.functions.end());
  std::vector<UncalledFunction> uncalled;
  for (const NodeId function : program.functions()) {
    if (!is_external(program, function) || called.contains(function)) continue;
    const std::string_view obstacle = obstacle_to(program, effects, function);
    uncalled.push_back({function, obstacle.empty() ? "a macro defines it" : obstacle});
  }
  return uncalled;
}

}  // namespace emifuzz::mutators::c
