#include "oracles/c/program_generator.h"

#include <algorithm>
#include <optional>
#include <span>
#include <stdexcept>

#include "mutators/c/bundle.h"
#include "mutators/c/edits/edits.h"
#include "mutators/c/edits/screen.h"
#include "mutators/c/generator/generate.h"
#include "mutators/c/suite.h"
#include "oracles/c/check/variants.h"
#include "oracles/c/real_code.h"
#include "oracles/c/search.h"

namespace emifuzz::oracles::c {
namespace {

constexpr std::size_t kUnitsInSuite = 400;
/// The rest of a suite is fresh.
constexpr std::size_t kMostMutants = 180;
constexpr std::size_t kMostMutantsOfUnit = 8;
/// Units grow as they are changed again and again; past this they are let go.
constexpr std::size_t kLongestUnit = 4000;
/// This leaves room within the limit of a case's size.
constexpr std::size_t kMostBytesOfMutants = 130'000;
constexpr std::size_t kMostBytesOfSuite = 230'000;

/// Returns a variant that holds for every input, to be the source of further variants.
std::string transform(const Setup& setup, const lang::Analyses& analyses, const lang::Unit& unit,
                      mutators::Random& random) {
  const Profile nothing_known;
  std::vector<Step> steps = draw_variant(
      setup, setup.mutators, analyses.with(nothing_known, analyses.program, setup.has_extensions()),
      unit.functions, random);
  std::erase_if(steps,
                [](const Step& step) { return step.rewrite.placement == lang::Placement::in_second_file; });
  return lang::Rewritten(analyses.program, steps).text(unit.declarations);
}

/// A `PartialSuite` holds units that have names of their own.
struct PartialSuite {
  std::vector<std::string> units;
  std::size_t bytes = 0;
  /// Each unit gets its names by this number.
  std::size_t copies = 0;

  void add(std::string unit) { bytes += units.emplace_back(std::move(unit)).size(); }
};

class ProgramGenerator final : public CaseGenerator {
 public:
  explicit ProgramGenerator(std::shared_ptr<OpenCompiler> target) : target_(std::move(target)) {
    // A family that cannot be written is refused before a campaign starts.
    if (!setup_.program.families.empty()) probe_extensions();
  }

  void steer(const Steering& steering) override { setup_.steering = steering; }

  bool learn_from(std::span<const Case> files, bool is_only_source, mutators::Random& random) override {
    // The cut functions keep GNU C's extensions.
    if (!setup_.has_extensions() || real_code_.emplace(setup_, files, random).empty()) return false;
    has_only_real_code_ = is_only_source;
    return true;
  }

  std::string recombine(mutators::Random& random) override {
    PartialSuite suite;
    add_real_code(suite, random);
    return screened(suite);
  }

  std::string generate(mutators::Random& random) override {
    return has_only_real_code_ ? recombine(random) : fresh(kUnitsInSuite, random);
  }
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
    const Program& donor = second.program ? *second.program : program;
    if (program.function_named("main")) {
      // A suite compares ten times as much code in the same time, and has checks of its pointers.
      if (has_only_real_code_ || random.percent(85)) return generate(random);
      return project
          .with_text(lang::edit_at_random(program, indices(program.declarations.size()), donor, random))
          .to_text();
    }
    PartialSuite suite;
    if (second.program && !donor.function_named("main")) add_mutants(donor, program, 2, suite, random);
    add_mutants(program, donor, 1, suite, random);
    if (has_only_real_code_) {
      add_real_code(suite, random);
      return screened(suite);
    }
    // Fresh units are about as long as mutants.
    const std::size_t room = (kMostBytesOfSuite - suite.bytes) * kUnitsInSuite / kMostBytesOfSuite;
    return screened(suite) + "\n" + fresh(std::min(room, kUnitsInSuite - suite.units.size()), random);
  }

 private:
  void probe_extensions() try {
    const auto compiles = [&](std::string_view text) {
      const Project project{.sources = {{std::string(text)}},
                            .is_compile_only = setup_.program.is_compile_only};
      return setup_.has_extensions() &&
             target_->executor().build(project, {.flags = setup_.flag_sets.front()}).ok();
    };
    suites_.emplace(compiles, lang::SuiteOptions{setup_.machine.is_foreign, setup_.program.families});
  } catch (const std::invalid_argument& error) {
    throw Unavailable(std::string("--families: ") + error.what());
  }

  std::string fresh(std::size_t units, mutators::Random& random) {
    if (!suites_) probe_extensions();
    std::string text;
    for (std::size_t count = 0; count < units && text.size() * kUnitsInSuite < units * kMostBytesOfSuite;
         ++count)
      text += suites_->generate(1, random, setup_.steering.emphasis, setup_.steering.prefers_distant);
    return text;
  }

  /// One unit that does not compile would spoil the case.
  [[nodiscard]] std::string screened(const PartialSuite& suite) const {
    const std::vector<std::string> faults = lang::screen_units(suite.units, setup_.parse_options());
    std::string text;
    for (std::size_t index = 0; index < faults.size(); ++index)
      if (faults[index].empty()) text += suite.units[index];
    return text;
  }

  /// Fills the suite up to a part of the room for mutants. Compiling a unit again unchanged would be wasted,
  /// so every copy is changed.
  void add_mutants(const Program& parent, const Program& donor, std::size_t parts, PartialSuite& suite,
                   mutators::Random& random) const {
    const lang::Analyses analyses(parent);
    std::vector<lang::Unit> units = lang::find_units(parent, analyses.effects);
    std::erase_if(units, [&](const lang::Unit& unit) {
      std::size_t length = 0;
      for (const std::size_t index : unit.declarations) length += parent.declarations[index].range.size();
      return length > kLongestUnit;
    });
    random.shuffle(units);
    for (std::size_t turn = 0;
         turn < kMostMutantsOfUnit * units.size() && suite.units.size() < kMostMutants / parts &&
         suite.bytes < kMostBytesOfMutants / parts;
         ++turn) {
      const lang::Unit& unit = units[turn % units.size()];
      const std::string changed = setup_.depth > 0 && random.percent(25)
                                      ? transform(setup_, analyses, unit, random)
                                      : lang::edit_at_random(parent, unit.declarations, donor, random);
      suite.add(lang::make_piece(changed, unit.own_names, suite.copies++));
    }
  }

  /// A function goes in as it was cut the first time, and edited ever after. The others are its donors.
  void add_real_code(PartialSuite& suite, mutators::Random& random) {
    std::string originals;
    std::vector<std::size_t> ends;
    for (const auto& [function, is_new] : real_code_->draw(kUnitsInSuite - suite.units.size(), random)) {
      // Edits make a unit longer by about a quarter.
      if (suite.bytes + (originals.size() * 5 / 4) > kMostBytesOfSuite) break;
      std::string unit = lang::make_piece(function->text, function->names, suite.copies++);
      if (is_new) {
        suite.add(std::move(unit));
      } else {
        ends.push_back(originals.append(unit).size());
      }
    }
    const Program program = setup_.parse(std::move(originals)).program.value();
    std::size_t next = 0;
    for (const std::size_t end : ends) {
      std::vector<std::size_t> declarations;
      for (; next < program.declarations.size() && program.declarations[next].range.begin < end; ++next)
        declarations.push_back(next);
      suite.add(lang::edit_at_random(program, declarations, program, random));
    }
  }

  std::shared_ptr<OpenCompiler> target_;
  Setup& setup_ = target_->setup;
  /// This is made on first use, as it probes the compiler.
  std::optional<lang::SuiteGenerator> suites_;
  std::optional<RealCode> real_code_;
  bool has_only_real_code_ = false;
};

}  // namespace

std::shared_ptr<CaseGenerator> program_generator(std::shared_ptr<OpenCompiler> target) {
  return std::make_shared<ProgramGenerator>(std::move(target));
}

}  // namespace emifuzz::oracles::c
