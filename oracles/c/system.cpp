#include "oracles/c/system.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "oracles/c/actions.h"
#include "oracles/c/check/check.h"
#include "oracles/c/diagnose/diagnose.h"
#include "oracles/c/export/exports.h"
#include "oracles/c/load/load.h"
#include "oracles/c/program_generator.h"
#include "oracles/c/reduce/shrink.h"
#include "targets/coverage/watch.h"

namespace emifuzz::oracles::c {
namespace {

constexpr std::string_view kKeywords =
    "_Bool break case char const continue default define do double else enum extern float for goto if "
    "include inline int long restrict return short signed sizeof static struct switch typedef union "
    "unsigned void volatile while";

bool may_stand_alone(const DomainOptions& options, std::string_view text) {
  return mentions(text, "main(") || mentions(text, "main (") || ProgramOptions(options).is_compile_only;
}

class ProgramChecker final : public CaseChecker {
 public:
  ProgramChecker(std::shared_ptr<OpenCompiler> target, bool watches_blocks)
      : target_(std::move(target)), seeks_optimiser_(watches_blocks) {}

  Case load(const Case& file) override { return c::load(setup_, file); }

  Report check(const Case& source, const CheckOptions& options) override {
    if (options.effort == Effort::sample && !target_->tracer && optimiser())
      target_->tracer.emplace(*optimiser(), 1, target_->sandbox);
    if (setup_.chooses_flags) return c::check(target_->executor(), source, options, chosen_flags(options));
    if (!setup_.configurations || options.effort != Effort::sample)
      return c::check(target_->executor(), source, options, setup_.flag_sets);
    const Configurations::Stop stop = setup_.configurations->stops_for(options).front();
    std::vector<Words> flag_sets = {setup_.flag_sets[stop.row]};
    if (stop.follow_up) flag_sets.push_back(setup_.flag_sets[*stop.follow_up]);
    Report report = c::check(target_->executor(), source, options, flag_sets);
    if (!report.refusal) Configurations::count(stop, report);
    return report;
  }

  Variants variants(const Case& source, std::size_t count, std::uint64_t seed) override {
    return variants_of(target_->executor(), source, count, seed);
  }

  std::string coverage() override {
    using targets::coverage::Method;
    return std::string(name_of(optimiser() ? Method::breakpoints : Method::portable));
  }
  std::string watched_file() override { return optimiser().value_or(""); }
  [[nodiscard]] const Configurations* configurations() const override {
    return setup_.configurations ? &*setup_.configurations : nullptr;
  }

 private:
  std::vector<Words> chosen_flags(const CheckOptions& options) {
    if (options.effort == Effort::sample) return setup_.flag_choice.draw(options.seed, target_->sandbox);
    std::vector<Words> sets = setup_.flag_sets;
    std::ranges::move(setup_.flag_choice.strong_sets(target_->sandbox), std::back_inserter(sets));
    return sets;
  }

  /// Returns the binary to trace, if there is one and tracing is wanted.
  const std::optional<std::string>& optimiser() {
    if (std::exchange(seeks_optimiser_, false))
      optimiser_ = cc::Tracer::find_optimiser(setup_.compiler, target_->sandbox);
    return optimiser_;
  }

  std::shared_ptr<OpenCompiler> target_;
  const Setup& setup_ = target_->setup;
  bool seeks_optimiser_;
  std::optional<std::string> optimiser_;
};

struct ProgramTriage final : FailureReducer, FailureDiagnoser {
  explicit ProgramTriage(std::shared_ptr<OpenCompiler> open) : target(std::move(open)) {}

  Failure shrink(const Failure& failure, const ShrinkOptions& options) override {
    return c::shrink(target->executor(), failure, options);
  }
  Diagnosis diagnose(const Failure& failure) override { return c::diagnose(target->executor(), failure); }
  std::vector<Suspect> suspects(const Failure& reduced, const Failure& first) override {
    return find_suspects(target->setup, reduced, first);
  }

  std::shared_ptr<OpenCompiler> target;
};

std::vector<RelationInfo> relations() {
  std::vector<RelationInfo> table = {
      {kReferenceRelation, mutators::category::kReplace,
       "under each set of flags a program prints and returns what the reference does",
       "UBSan, ASan and MSan accept it, it ends and repeats, and nothing that C leaves open explains the "
       "difference"},
      {kProfileRelation, mutators::category::kReplace,
       "a profile-guided build, trained on the first input, behaves like any other",
       "a whole program, compiled by GCC or Clang with optimisation"},
      {kSlowdownRelation, mutators::category::kReplace,
       "a variant takes neither ten times nor a tenth of the time to compile or to run",
       "it only reorders, mirrors or respells; the slow side takes 20 ms or more", /*is_opt_in=*/true}};
  for (const lang::Mutator* mutator : lang::all_mutators())
    table.push_back({mutator->name, mutator->category, mutator->rule, mutator->precondition});
  return table;
}

std::map<std::string, std::string> recorded_options(const Setup& setup) {
  const cc::Machine& machine = setup.machine;
  std::map<std::string, std::string> recorded = {
      {"compiler", setup.program.compiler},
      {"runner", machine.emulator.empty() ? shell_line(machine.runner) : ""}};
  if (setup.program.architecture == nullptr) return recorded;
  recorded[kArchKey] = setup.program.architecture->name;
  if (machine.emulator.empty()) return recorded;
  Words command = machine.runner;
  command.front() = setup.program.architecture->emulator;
  recorded[kEmulatorKey] = shell_line(command);
  recorded[kEmulatorBuildKey] = machine.emulator;
  return recorded;
}

Domain open(const DomainOptions& options) {
  const auto target = std::make_shared<OpenCompiler>(options);
  const cc::Compiler& compiler = target->setup.compiler;
  const auto triage = std::make_shared<ProgramTriage>(target);
  return {.target = {"cc", compiler.version(), shell_line(compiler.command()), compiler.banner(),
                     recorded_options(target->setup)},
          .generator = program_generator(target),
          .checker = std::make_shared<ProgramChecker>(target, options.watches_blocks),
          .reducer = triage,
          .diagnoser = triage};
}

Sides sides(const Failure& failure) {
  if (failure.twin.empty()) return {failure.expected, failure.actual};
  return {failure.twin, failure.repro};
}

}  // namespace

System system() {
  return {.name = "cc",
          .extension = ".c",
          .max_case_bytes = std::size_t{256} << 10,
          .stuck_cpu_seconds = 60,
          .relations = relations(),
          .exports = export_formats(),
          .open = open,
          .examine = examine,
          .sides = sides,
          .self_test = self_test,
          .options = declared_options(),
          .syntax = {"//", kKeywords, /*has_escapes=*/true},
          .default_search = "feedback,crossover,diversity,yield,fresh",
          .other_extension = ".i",
          .checks_until_stopped = true,
          .actions = actions_of,
          .may_stand_alone = may_stand_alone};
}

}  // namespace emifuzz::oracles::c
