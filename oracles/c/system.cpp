#include "oracles/c/system.h"

#include <algorithm>
#include <numeric>

#include "mutators/c/generator/generate.h"
#include "mutators/c/suite.h"
#include "oracles/c/check.h"
#include "oracles/c/diagnose.h"
#include "oracles/c/examine.h"
#include "oracles/c/exports.h"
#include "oracles/c/shrink.h"

namespace emifuzz::oracles::c {
namespace {

constexpr std::size_t kUnitsInSuite = 150;
/// Units grow as they are changed again and again; past this they are let go.
constexpr std::size_t kLongestUnit = 1200;

constexpr std::string_view kKeywords =
    "_Bool break case char const continue default define do double else enum extern float for goto if "
    "include inline int long restrict return short signed sizeof static struct switch typedef union "
    "unsigned void volatile while";

class CompilerDomain : public Domain {
 public:
  explicit CompilerDomain(const DomainOptions& options) : setup_(options, sandbox_) {}

  [[nodiscard]] TargetInfo target() const override {
    const cc::Compiler& compiler = setup_.compiler;
    return {"cc", compiler.version(), targets::process::shell_line(compiler.command()), compiler.banner()};
  }

  std::string generate(mutators::Random& random) override {
    return lang::generate_suite(kUnitsInSuite, random);
  }

  std::string mutate(std::string_view text, mutators::Random& random) override {
    const lang::Parsed parsed = setup_.parse(std::string(text));
    if (!parsed.program) return generate(random);
    const lang::Program& program = *parsed.program;
    if (!program.function_named("main")) return mutate_suite(program, random);
    // A suite compares ten times as much code in the same time.
    if (random.percent(75)) return generate(random);
    std::vector<std::size_t> all(program.declarations.size());
    std::iota(all.begin(), all.end(), 0);
    return lang::perturb(program, all, random);
  }

  Variants variants(const Case& source, std::size_t count, std::uint64_t seed) override {
    return variants_of(bench(), source, count, seed);
  }

  Report check(const Case& source, const CheckOptions& options) override {
    return c::check(bench(), source, options, setup_.flag_sets);
  }

  Failure shrink(const Failure& failure, const ShrinkOptions& options) override {
    return c::shrink(bench(), failure, options);
  }

  Diagnosis diagnose(const Failure& failure) override { return c::diagnose(bench(), failure); }

 private:
  Workbench bench() { return {setup_, sandbox_}; }

  /// Compiling a unit again unchanged would be wasted, so each is either changed or replaced.
  static std::string mutate_suite(const lang::Program& program, mutators::Random& random) {
    std::vector<std::size_t> kept;
    std::size_t units = 0;
    for (const lang::Unit& unit : lang::find_units(program, lang::EffectAnalysis(program))) {
      std::size_t length = 0;
      for (const std::size_t index : unit.declarations) length += program.declarations[index].range.size();
      if (length > kLongestUnit || units == kUnitsInSuite / 2 || !random.percent(25)) continue;
      kept.insert(kept.end(), unit.declarations.begin(), unit.declarations.end());
      ++units;
    }
    std::ranges::sort(kept);
    kept.erase(std::unique(kept.begin(), kept.end()), kept.end());
    const std::string changed = lang::perturb(program, kept, random);
    return changed + "\n" + lang::generate_suite(kUnitsInSuite - units, random);
  }

  Sandbox sandbox_;
  Setup setup_;
};

std::vector<RelationInfo> relations() {
  std::vector<RelationInfo> table = {
      {kReferenceRelation, "replace",
       "under each set of flags a program prints and returns what the reference does",
       "UBSan, ASan and MSan accept it; it ends, repeats, and depends on no order of evaluation"}};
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
