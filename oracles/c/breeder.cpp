#include "oracles/c/breeder.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "mutators/c/bundle.h"
#include "mutators/c/suite.h"
#include "oracles/c/check/variants.h"

namespace emifuzz::oracles::c {
namespace {

constexpr std::size_t kUnitsInSuite = 300;
/// The rest of a suite is fresh.
constexpr std::size_t kMostRelatives = 180;
constexpr int kMostRelativesOfUnit = 8;
/// Units grow as they are changed again and again; past this they are let go.
constexpr std::size_t kLongestUnit = 1500;

/// Variants that hold for every input, to be the sources of further variants.
std::string transform(const Setup& setup, const lang::Analyses& analyses, std::span<const lang::Unit> units,
                      const std::vector<std::size_t>& declarations, mutators::Random& random) {
  const lang::Profile nothing_known;
  std::vector<lang::Step> steps;
  for (const lang::Unit& unit : units)
    for (lang::Step& step :
         draw_variant(setup, analyses.with(nothing_known, analyses.program, setup.has_extensions()),
                      unit.functions, random))
      if (step.rewrite.placement != lang::Placement::in_second_file) steps.push_back(std::move(step));
  return lang::Rewritten(analyses.program, steps).text(declarations);
}

}  // namespace

std::string Breeder::fresh(std::size_t units, mutators::Random& random) {
  return generator_.generate(units, random, setup_.steering.emphasis, setup_.steering.prefers_distant);
}

std::string Breeder::generate(mutators::Random& random) { return fresh(kUnitsInSuite, random); }

std::string Breeder::breed(std::string_view text, std::string_view other, mutators::Random& random) {
  Project project = Project::from_text(std::string(text));
  project.is_generated = false;
  const lang::Parsed parsed = setup_.parse(project.text(), project);
  if (!parsed.program || !project.is_one_file()) return generate(random);
  const lang::Program& program = *parsed.program;
  const lang::Parsed mate = other.empty() ? lang::Parsed() : setup_.parse(std::string(other));
  const lang::Program* donor = mate.program ? &*mate.program : nullptr;
  if (program.function_named("main")) {
    // A suite compares ten times as much code in the same time.
    if (random.percent(85)) return generate(random);
    std::vector<std::size_t> all(program.declarations.size());
    std::iota(all.begin(), all.end(), 0);
    return project.with_text(lang::perturb(program, all, random, donor)).to_text();
  }
  Litter litter;
  if (donor != nullptr && !donor->function_named("main"))
    add_relatives(*donor, &program, kMostRelatives / 2, litter, random);
  add_relatives(program, donor, kMostRelatives, litter, random);
  return litter.text + "\n" + fresh(kUnitsInSuite - litter.units, random);
}

/// Compiling a unit again unchanged would be wasted, so every copy is changed.
void Breeder::add_relatives(const lang::Program& parent, const lang::Program* donor, std::size_t most_units,
                            Litter& litter, mutators::Random& random) const {
  const lang::Analyses analyses(parent);
  std::vector<lang::Unit> units = lang::find_units(parent, analyses.effects);
  std::erase_if(units, [&](const lang::Unit& unit) {
    std::size_t length = 0;
    for (const std::size_t index : unit.declarations) length += parent.declarations[index].range.size();
    return length > kLongestUnit;
  });
  random.shuffle(units);
  for (int round = 0; round < kMostRelativesOfUnit && !units.empty() && litter.units < most_units; ++round) {
    const std::span chosen = std::span(units).first(std::min(units.size(), most_units - litter.units));
    std::set<std::size_t> needed;
    std::vector<std::string> names;
    for (const lang::Unit& unit : chosen) {
      needed.insert(unit.declarations.begin(), unit.declarations.end());
      names.insert(names.end(), unit.own_names.begin(), unit.own_names.end());
    }
    const std::vector<std::size_t> declarations(needed.begin(), needed.end());
    const std::string changed = setup_.depth > 0 && random.percent(25)
                                    ? transform(setup_, analyses, chosen, declarations, random)
                                    : lang::perturb(parent, declarations, random, donor);
    litter.text += lang::make_piece(changed, names, litter.copies++);
    litter.units += chosen.size();
  }
}

}  // namespace emifuzz::oracles::c
