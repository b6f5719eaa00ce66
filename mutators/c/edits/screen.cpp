#include "mutators/c/edits/screen.h"

#include <algorithm>

#include "mutators/c/analysis/hazards.h"
#include "mutators/c/frontend/tokens.h"

namespace emifuzz::mutators::c {
namespace {

/// An error has the others of its group parsed again.
constexpr std::size_t kUnitsInGroup = 32;

/// Tells whether two stores in one expression could hit the same object, as in `*p = (*q)++`.
bool may_store_twice(const Program& program, const EffectAnalysis& effects, NodeId id) {
  if (program[id].kind != Kind::assignment) return false;
  const auto is_in_memory = [&](NodeId store) {
    const Node& target = program[program.without_parentheses(program[store].children[0])];
    return target.kind != Kind::reference ||
           (target.symbol != kNone && effects.is_address_taken(target.symbol));
  };
  // A chain of assignments stores one value.
  NodeId value = program[id].children[1];
  while (program[value].name == "=") value = program[value].children[1];
  return is_in_memory(id) && std::ranges::any_of(program.subtree(value), [&](NodeId part) {
           return is_store(program[part]) && is_in_memory(part);
         });
}

void screen_group(std::span<const std::string> units, std::span<std::string> reasons,
                  const ParseOptions& options) {
  for (;;) {
    std::string text;
    std::vector<std::size_t> unit_of_line;
    for (std::size_t index = 0; index < units.size(); ++index) {
      if (!reasons[index].empty()) continue;
      text += units[index];
      unit_of_line.insert(unit_of_line.end(), std::ranges::count(units[index], '\n'), index);
    }
    if (unit_of_line.empty()) return;
    const auto reject = [&](int line, const std::string& reason) {
      reasons[unit_of_line[std::clamp<std::size_t>(line, 1, unit_of_line.size()) - 1]] = reason;
    };
    const Parsed parsed = parse(std::move(text), options);
    if (!parsed.program && parsed.error_location.line == 0 && units.size() > 1) {
      // An error without a line may be that of any unit.
      for (std::size_t index = 0; index < units.size(); ++index)
        screen_group(units.subspan(index, 1), reasons.subspan(index, 1), options);
      return;
    }
    if (!parsed.program) {
      reject(parsed.error_location.line, "does not compile: " + parsed.error);
      continue;
    }
    const Program& program = *parsed.program;
    const EffectAnalysis effects(program);
    for (const Hazard& hazard : find_hazards(program, effects)) reject(hazard.location.line, hazard.cause);
    // A subscript that is out of bounds is the reference's to find, as it may never run.
    for (const Warning& warning : program.warnings)
      if (warning.node != kNone && warning.option != "array-bounds")
        reject(program[warning.node].line, "-W" + warning.option);
    for (const NodeId id : program.all())
      if (may_store_twice(program, effects, id)) reject(program[id].line, "an object may be stored twice");
    return;
  }
}

}  // namespace

std::vector<std::string> screen_units(std::span<const std::string> units, const ParseOptions& options) {
  ParseOptions strict = options;
  // The newest compilers reject these.
  strict.flags.insert(strict.flags.end(),
                      {"-Werror=incompatible-pointer-types", "-Werror=int-conversion",
                       "-Werror=implicit-function-declaration", "-Werror=excess-initializers",
                       "-Werror=compare-distinct-pointer-types", "-Werror=pointer-type-mismatch",
                       "-Werror=pointer-integer-compare", "-Werror=return-stack-address"});
  std::vector<std::string> reasons(units.size());
  for (std::size_t first = 0; first < units.size(); first += kUnitsInGroup) {
    const std::size_t count = std::min(kUnitsInGroup, units.size() - first);
    screen_group(units.subspan(first, count), std::span(reasons).subspan(first, count), strict);
  }
  return reasons;
}

}  // namespace emifuzz::mutators::c
