#include "mutators/c/suite.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include <fmt/format.h>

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

std::vector<std::uint64_t> constants_of(const Program& program, const Unit& unit) {
  std::vector<std::uint64_t> constants = {0};
  for (const NodeId function : unit.functions)
    for (const NodeId id : program.subtree(function))
      if (program[id].kind == Kind::literal && program[id].type.is_integer())
        constants.push_back(std::strtoull(std::string(program.text_of(id)).c_str(), nullptr, 0));
  return constants;
}

enum class Style : std::uint8_t { tiny, small, constant, power, limit, any, repeat };

std::uint64_t draw_value(Style style, const Type& type, const std::vector<std::uint64_t>& constants,
                         const Input& earlier, Random& random) {
  const auto nudge = static_cast<std::uint64_t>(random.one_of({-1, 0, 0, 1}));
  const auto width = static_cast<std::size_t>(type.bits);
  switch (style) {
    case Style::tiny: return static_cast<std::uint64_t>(random.between(-2, 4));
    case Style::small: return static_cast<std::uint64_t>(random.between(-8, 66));
    case Style::constant: {
      std::uint64_t value = random.pick(constants);
      if (random.percent(20)) value += random.pick(constants);
      return (random.percent(20) ? 0 - value : value) + nudge;
    }
    case Style::power: {
      const std::uint64_t power = std::uint64_t{1} << random.below(width);
      return (random.percent(25) ? 0 - power : power) + nudge;
    }
    case Style::limit: return (random.percent(70) ? std::uint64_t{1} << (width - 1) : 0) + nudge;
    case Style::any: return random.percent(50) ? random.next() : random.next() >> random.below(64);
    case Style::repeat: return (earlier.empty() ? 0 : random.pick(earlier)) + nudge;
  }
  return 0;
}

std::string print(const Type& type, const std::string& value) {
  if (type.bits > 32)
    return type.is_signed ? fmt::format("printf(\"%lld\\n\", (long long){});", value)
                          : fmt::format("printf(\"%llu\\n\", (unsigned long long){});", value);
  return fmt::format("printf(\"%{}\\n\", {});", type.is_signed || type.bits < 32 ? 'd' : 'u', value);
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

std::vector<Input> draw_inputs(const Program& program, const Unit& unit, std::size_t count, Random& random) {
  constexpr std::array kWeights = {3, 4, 4, 3, 2, 4, 1};
  const std::vector<std::uint64_t> constants = constants_of(program, unit);
  const std::vector<NodeId> parameters = program.parameters_of(unit.entry);
  std::vector<Input> inputs;
  std::set<Input> seen;
  for (std::size_t attempt = 0; attempt < count; ++attempt) {
    // The first inputs are small, which makes a report easy to follow.
    const bool is_early = attempt < count / 8;
    Input input;
    for (const NodeId parameter : parameters) {
      const auto style = static_cast<Style>(is_early ? random.below(2) : random.weighted(kWeights));
      const Type& type = program[parameter].type;
      input.push_back(convert(draw_value(style, type, constants, input, random), type));
    }
    if (seen.insert(input).second) inputs.push_back(std::move(input));
  }
  return inputs;
}

bool is_result(const Symbol& symbol) {
  return symbol.type.is_integer() ||
         (symbol.type.category == TypeClass::array && !symbol.type.spelling.empty());
}

std::string extract(const Program& program, const Unit& unit, const Input& input, bool has_extensions) {
  std::string text = "int printf(const char *, ...);\n";
  for (const std::size_t index : unit.declarations) {
    const Declaration& declaration = program.declarations[index];
    // With this and volatile arguments, the compiler knows as little of the call as it did in the suite.
    if (has_extensions && is_among(unit.entry, declaration.roots)) text += "__attribute__((noinline)) ";
    text.append(program.text_of(declaration.range)).append("\n");
  }

  std::string arguments;
  const std::vector<NodeId> parameters = program.parameters_of(unit.entry);
  for (std::size_t index = 0; index < input.size(); ++index) {
    const Type& type = program[parameters[index]].type;
    text += fmt::format("volatile {} input_{} = {};\n", type.spelling, index, literal_of(input[index], type));
    arguments += fmt::format("{}input_{}", index == 0 ? "" : ", ", index);
  }
  const std::string call = fmt::format("{}({})", program.name_of(unit.entry), arguments);
  const Type& result = program[unit.entry].type;
  text += fmt::format("int main(void) {{\n  {}\n", result.is_integer() ? print(result, call) : call + ";");
  for (const SymbolId id : unit.state) {
    const Symbol& symbol = program.symbols[id];
    if (symbol.type.is_integer()) {
      text += fmt::format("  {}\n", print(symbol.type, symbol.name));
    } else if (is_result(symbol)) {
      const auto element_bytes = static_cast<std::size_t>(symbol.type.bits + 7) / 8;
      text += fmt::format("  for (int index = 0; index < {}; index++) {}\n",
                          symbol.type.bytes / element_bytes, print(symbol.type, symbol.name + "[index]"));
    }
  }
  return text + "  return 0;\n}\n";
}

}  // namespace emifuzz::mutators::c
