#include "oracles/c/program_generator.h"

#include <algorithm>
#include <set>

#include "mutators/c/bundle.h"
#include "mutators/c/generator/generate.h"
#include "mutators/c/suite.h"
#include "oracles/c/check/variants.h"
#include "oracles/c/search.h"

namespace emifuzz::oracles::c {
namespace {

constexpr std::size_t kUnitsInSuite = 300;
/// The rest of a suite is fresh.
constexpr std::size_t kMostMutants = 180;
constexpr int kMostMutantsOfUnit = 8;
/// Units grow as they are changed again and again; past this they are let go.
constexpr std::size_t kLongestUnit = 1500;

/// Returns variants that hold for every input, to be the sources of further variants.
std::string transform(const Setup& setup, const lang::Analyses& analyses, std::span<const lang::Unit> units,
                      const std::vector<std::size_t>& declarations, mutators::Random& random) {
  const Profile nothing_known;
  std::vector<Step> steps;
  for (const lang::Unit& unit : units)
    for (Step& step :
         draw_variant(setup, analyses.with(nothing_known, analyses.program, setup.has_extensions()),
                      unit.functions, random))
      if (step.rewrite.placement != lang::Placement::in_second_file) steps.push_back(std::move(step));
  return lang::Rewritten(analyses.program, steps).text(declarations);
}

struct PartialSuite {
  std::string text;
  std::size_t units = 0;
  /// Each copy of some units gets names of its own by this number.
  std::size_t copies = 0;
};

class ProgramGenerator final : public CaseGenerator {
 public:
  explicit ProgramGenerator(std::shared_ptr<OpenCompiler> target) : target_(std::move(target)) {}

  void steer(const Steering& steering) override { setup_.steering = steering; }
  std::string generate(mutators::Random& random) override { return fresh(kUnitsInSuite, random); }
  std::string mutate(std::string_view text, mutators::Random& random) override {
    return cross(text, "", random);
  }
  /// Each check draws other variants, and a program whose meaning was changed would seldom be free of
  /// undefined behaviour.
  std::string revisit(std::string_view seed, mutators::Random& /*random*/) override {
    return std::string(seed);
  }

  std::string cross(std::string_view text, std::string_view other, mutators::Random& random) override {
    Project project = Project::from_text(std::string(text));
    project.is_generated = false;
    const lang::Parsed parsed = setup_.parse(project.text(), project);
    if (!parsed.program || !project.is_one_file()) return generate(random);
    const Program& program = *parsed.program;
    const lang::Parsed second = other.empty() ? lang::Parsed() : setup_.parse(std::string(other));
    const Program* donor = second.program ? &*second.program : nullptr;
    if (program.function_named("main")) {
      // A suite compares ten times as much code in the same time.
      if (random.percent(85)) return generate(random);
      return project.with_text(lang::perturb(program, indices(program.declarations.size()), random, donor))
          .to_text();
    }
    PartialSuite suite;
    if (donor != nullptr && !donor->function_named("main"))
      add_mutants(*donor, &program, kMostMutants / 2, suite, random);
    add_mutants(program, donor, kMostMutants, suite, random);
    return suite.text + "\n" + fresh(kUnitsInSuite - suite.units, random);
  }

 private:
  std::string fresh(std::size_t units, mutators::Random& random) {
    const auto compiles = [&](std::string_view text) {
      const Project project{.sources = {{std::string(text)}},
                            .is_compile_only = setup_.program.is_compile_only};
      return target_->executor().build(project, {.flags = setup_.flag_sets.front()}).ok();
    };
    if (!suites_) suites_ = setup_.has_extensions() ? lang::SuiteGenerator(compiles) : lang::SuiteGenerator();
    return suites_->generate(units, random, setup_.steering.emphasis, setup_.steering.prefers_distant);
  }

  /// Compiling a unit again unchanged would be wasted, so every copy is changed.
  void add_mutants(const Program& parent, const Program* donor, std::size_t most_units, PartialSuite& suite,
                   mutators::Random& random) const {
    const lang::Analyses analyses(parent);
    std::vector<lang::Unit> units = lang::find_units(parent, analyses.effects);
    std::erase_if(units, [&](const lang::Unit& unit) {
      std::size_t length = 0;
      for (const std::size_t index : unit.declarations) length += parent.declarations[index].range.size();
      return length > kLongestUnit;
    });
    random.shuffle(units);
    for (int round = 0; round < kMostMutantsOfUnit && !units.empty() && suite.units < most_units; ++round) {
      const std::span chosen = std::span(units).first(std::min(units.size(), most_units - suite.units));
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
      suite.text += lang::make_piece(changed, names, suite.copies++);
      suite.units += chosen.size();
    }
  }

  std::shared_ptr<OpenCompiler> target_;
  Setup& setup_ = target_->setup;
  /// This is made on first use, as it probes the compiler.
  std::optional<lang::SuiteGenerator> suites_;
};

}  // namespace

std::shared_ptr<CaseGenerator> program_generator(std::shared_ptr<OpenCompiler> target) {
  return std::make_shared<ProgramGenerator>(std::move(target));
}

}  // namespace emifuzz::oracles::c
