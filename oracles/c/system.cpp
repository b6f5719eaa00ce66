#include "oracles/c/system.h"

#include <algorithm>
#include <numeric>

#include "mutators/c/bundle.h"
#include "mutators/c/generator/generate.h"
#include "mutators/c/suite.h"
#include "oracles/c/check.h"
#include "oracles/c/diagnose.h"
#include "oracles/c/examine.h"
#include "oracles/c/exports.h"
#include "oracles/c/intake.h"
#include "oracles/c/plan.h"
#include "oracles/c/shrink.h"

namespace emifuzz::oracles::c {
namespace {

constexpr std::size_t kUnitsInSuite = 300;
/// Units grow as they are changed again and again; past this they are let go.
constexpr std::size_t kLongestUnit = 1200;

constexpr std::string_view kKeywords =
    "_Bool break case char const continue default define do double else enum extern float for goto if "
    "include inline int long restrict return short signed sizeof static struct switch typedef union "
    "unsigned void volatile while";

constexpr const char* kUseOfBuiltins =
    "int main(int n, char **v) { return __builtin_add_overflow(n, __builtin_clrsb(n), &n) + "
    "!__builtin_calloc(1, 1); }";

class CompilerDomain : public Domain {
 public:
  explicit CompilerDomain(const DomainOptions& options) : setup_(options, sandbox_) {}

  [[nodiscard]] TargetInfo target() const override {
    const cc::Compiler& compiler = setup_.compiler;
    return {"cc", compiler.version(), targets::process::shell_line(compiler.command()), compiler.banner(),
            targets::process::shell_line(compiler.runner())};
  }

  std::string generate(mutators::Random& random) override {
    return lang::generate_suite(kUnitsInSuite, random, has_builtins());
  }

  std::string mutate(std::string_view text, mutators::Random& random) override {
    const lang::Parsed parsed = setup_.parse(std::string(text));
    if (!parsed.program) return generate(random);
    const lang::Program& program = *parsed.program;
    if (!program.function_named("main")) return mutate_suite(program, random);
    // A suite compares ten times as much code in the same time.
    if (random.percent(85)) return generate(random);
    std::vector<std::size_t> all(program.declarations.size());
    std::iota(all.begin(), all.end(), 0);
    return lang::perturb(program, all, random);
  }

  Variants variants(const Case& source, std::size_t count, std::uint64_t seed) override {
    return variants_of(bench(), self_contained(setup_, source), count, seed);
  }

  Report check(const Case& source, const CheckOptions& options) override {
    return c::check(bench(), self_contained(setup_, source), options, setup_.flag_sets);
  }

  Failure shrink(const Failure& failure, const ShrinkOptions& options) override {
    return c::shrink(bench(), failure, options);
  }

  Diagnosis diagnose(const Failure& failure) override { return c::diagnose(bench(), failure); }

 private:
  Workbench bench() { return {setup_, sandbox_}; }

  bool has_builtins() {
    if (!has_builtins_)
      has_builtins_ =
          setup_.compiler.family() != cc::Family::other || bench().compile(kUseOfBuiltins, {}).ok();
    return *has_builtins_;
  }

  /// Variants that hold for every input, to be the sources of further variants.
  std::string transform(const lang::Analyses& analyses, const std::vector<lang::Unit>& units,
                        const std::vector<std::size_t>& declarations, mutators::Random& random) const {
    const lang::Profile nothing_known;
    std::vector<lang::Step> steps;
    for (const lang::Unit& unit : units)
      for (lang::Step& step :
           draw_variant(setup_, analyses.with(nothing_known, analyses.program), unit.functions, random))
        if (step.rewrite.placement != lang::Placement::in_second_file) steps.push_back(std::move(step));
    return lang::make_piece(lang::Rewritten(analyses.program, steps).text(declarations), {}, 0);
  }

  /// Compiling a unit again unchanged would be wasted, so each is either changed or replaced.
  std::string mutate_suite(const lang::Program& program, mutators::Random& random) {
    std::vector<std::size_t> kept;
    const lang::Analyses analyses(program);
    std::vector<lang::Unit> units;
    for (const lang::Unit& unit : lang::find_units(program, analyses.effects)) {
      std::size_t length = 0;
      for (const std::size_t index : unit.declarations) length += program.declarations[index].range.size();
      if (length > kLongestUnit || units.size() == kUnitsInSuite / 2 || !random.percent(25)) continue;
      kept.insert(kept.end(), unit.declarations.begin(), unit.declarations.end());
      units.push_back(unit);
    }
    std::ranges::sort(kept);
    kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
    const std::string changed = setup_.depth > 0 && random.percent(50)
                                    ? transform(analyses, units, kept, random)
                                    : lang::perturb(program, kept, random);
    return changed + "\n" + lang::generate_suite(kUnitsInSuite - units.size(), random, has_builtins());
  }

  Sandbox sandbox_;
  Setup setup_;
  std::optional<bool> has_builtins_;
};

std::vector<RelationInfo> relations() {
  std::vector<RelationInfo> table = {
      {kReferenceRelation, "replace",
       "under each set of flags a program prints and returns what the reference does",
       "UBSan, ASan and MSan accept it; it ends, repeats, and depends on no order of evaluation"},
      {kProfileRelation, "replace",
       "a profile-guided build, trained on the first input, behaves like any other",
       "a whole program, compiled by GCC or Clang with optimisation"}};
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
          .is_compiler = true,
          .syntax = {"//", kKeywords, /*has_escapes=*/true}};
}

}  // namespace emifuzz::oracles::c
