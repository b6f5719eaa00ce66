#include "oracles/c/system.h"

#include <utility>

#include "oracles/c/breeder.h"
#include "oracles/c/check/check.h"
#include "oracles/c/diagnose/diagnose.h"
#include "oracles/c/diagnose/suspects.h"
#include "oracles/c/examine.h"
#include "oracles/c/export/exports.h"
#include "oracles/c/load/load.h"
#include "oracles/c/reduce/shrink.h"
#include "targets/coverage/watch.h"

namespace emifuzz::oracles::c {
namespace {

constexpr std::string_view kKeywords =
    "_Bool break case char const continue default define do double else enum extern float for goto if "
    "include inline int long restrict return short signed sizeof static struct switch typedef union "
    "unsigned void volatile while";

class CompilerDomain : public Domain {
 public:
  explicit CompilerDomain(const DomainOptions& options)
      : setup_(options, sandbox_), watches_blocks_(options.watches_blocks) {}

  [[nodiscard]] TargetInfo target() const override {
    const cc::Compiler& compiler = setup_.compiler;
    return {"cc", compiler.version(), targets::process::shell_line(compiler.command()), compiler.banner(),
            targets::process::shell_line(setup_.machine.runner)};
  }

  std::string coverage() override {
    using targets::coverage::Method;
    return std::string(name_of(optimiser() ? Method::breakpoints : Method::portable));
  }

  std::string watched_file() override { return optimiser().value_or(""); }

  [[nodiscard]] const Configurations* configurations() const override {
    return setup_.configurations ? &*setup_.configurations : nullptr;
  }

  void steer(const Steering& steering) override { setup_.steering = steering; }

  Case load(const Case& file) override { return c::load(setup_, file); }

  std::string generate(mutators::Random& random) override { return breeder().generate(random); }

  std::string mutate(std::string_view text, mutators::Random& random) override {
    return cross(text, "", random);
  }

  std::string cross(std::string_view text, std::string_view other, mutators::Random& random) override {
    return breeder().breed(text, other, random);
  }

  /// Each check draws other variants, and a program whose meaning was changed would seldom be free of
  /// undefined behaviour.
  std::string revisit(std::string_view seed, mutators::Random& /*random*/) override {
    return std::string(seed);
  }

  Variants variants(const Case& source, std::size_t count, std::uint64_t seed) override {
    return variants_of(bench(), source, count, seed);
  }

  Report check(const Case& source, const CheckOptions& options) override {
    if (options.effort == Effort::sample && !tracer_ && optimiser())
      tracer_.emplace(*optimiser(), 1, sandbox_);
    if (!setup_.configurations || options.effort != Effort::sample)
      return c::check(bench(), source, options, setup_.flag_sets);
    const Configurations::Stop stop = setup_.configurations->stops_for(options).front();
    std::vector<Words> flag_sets = {setup_.flag_sets[stop.row]};
    if (stop.follow_up) flag_sets.push_back(setup_.flag_sets[*stop.follow_up]);
    Report report = c::check(bench(), source, options, flag_sets);
    if (!report.refusal) Configurations::count(stop, report);
    return report;
  }

  Failure shrink(const Failure& failure, const ShrinkOptions& options) override {
    return c::shrink(bench(), failure, options);
  }

  Diagnosis diagnose(const Failure& failure) override { return c::diagnose(bench(), failure); }

  std::vector<Suspect> suspects(const Failure& reduced, const Failure& first) override {
    return find_suspects(setup_, reduced, first);
  }

 private:
  Workbench bench() { return {setup_, sandbox_, tracer_ ? &*tracer_ : nullptr}; }

  Breeder& breeder() {
    if (!breeder_)
      breeder_.emplace(setup_, [&](std::string_view program) {
        return bench()
            .build({.sources = {{std::string(program)}}, .is_compile_only = setup_.program.is_compile_only},
                   {.flags = setup_.flag_sets.front()})
            .ok();
      });
    return *breeder_;
  }

  /// The binary to trace, if there is one and that is wanted.
  const std::optional<std::string>& optimiser() {
    if (std::exchange(watches_blocks_, false))
      optimiser_ = cc::Tracer::find_optimiser(setup_.compiler, setup_.clang, sandbox_);
    return optimiser_;
  }

  Sandbox sandbox_;
  Setup setup_;
  /// Until `optimiser_` has been looked for.
  bool watches_blocks_;
  std::optional<std::string> optimiser_;
  std::optional<cc::Tracer> tracer_;
  std::optional<Breeder> breeder_;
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

std::unique_ptr<Domain> open(const DomainOptions& options) {
  return std::make_unique<CompilerDomain>(options);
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
          .release_option = "--cc",
          .syntax = {"//", kKeywords, /*has_escapes=*/true},
          .other_extension = ".i"};
}

}  // namespace emifuzz::oracles::c
