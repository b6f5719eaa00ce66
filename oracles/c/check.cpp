#include "oracles/c/check.h"

#include <stdexcept>

#include "oracles/c/plan.h"
#include "oracles/c/slowdown.h"
#include "oracles/c/truth.h"

namespace emifuzz::oracles::c {
namespace {

std::string refusal_of(const Case& source, const lang::Parsed& parsed) {
  return refusal_line(source.name,
                      {parsed.error_line, "does not compile with Clang 19, the reference: " + parsed.error});
}

}  // namespace

Report check(const Workbench& bench, const Case& source, const CheckOptions& options,
             const std::vector<Words>& flag_sets) {
  const lang::Parsed parsed = bench.setup.parse(source.text);
  if (!parsed.program) return {.refusal = refusal_of(source, parsed)};
  const double before = bench.sandbox.cpu_seconds();
  Report report;
  try {
    const Setup& setup = bench.setup;
    const auto half = parsed.program->function_named("main") ? check_program : check_suite;
    if (states_slowdown(source.text)) {
      report = check_stated_slowdown(bench, source.text, flag_sets);
    } else if (setup.judges_source || setup.judges_profile || !setup.mutators.empty() || !setup.judges_time) {
      report = half(bench, source.name, *parsed.program, options, flag_sets);
    }
    if (setup.judges_time && options.effort != Effort::as_written && !report.refusal &&
        report.failures.empty() && !states_slowdown(source.text))
      check_time(bench, source.name, *parsed.program, options, flag_sets, report);
  } catch (const std::runtime_error& error) {
    report.verdicts.push_back({Outcome::tool_error, kReferenceRelation, error.what()});
  }
  report.target_cpu_seconds = bench.sandbox.cpu_seconds() - before;
  return report;
}

Variants variants_of(const Workbench& bench, const Case& source, std::size_t count, std::uint64_t seed) {
  const lang::Parsed parsed = bench.setup.parse(source.text);
  if (!parsed.program) return {.refusal = refusal_of(source, parsed)};
  // Without `main` nothing is known to be dead, and the variants hold for every input.
  const Truth truth =
      parsed.program->function_named("main") ? establish_truth(bench, *parsed.program) : Truth{};
  if (truth.objection) return {.refusal = refusal_line(source.name, *truth.objection)};
  mutators::Random random(seed);
  Variants result;
  for (const Side& side : plan_variants(bench, *parsed.program, truth.profile, count, random))
    result.variants.push_back({side.label(), side.text});
  return result;
}

}  // namespace emifuzz::oracles::c
