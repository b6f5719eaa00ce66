#include "oracles/c/check/check.h"

#include <stdexcept>

#include "oracles/c/check/driver.h"
#include "oracles/c/check/slowdown.h"
#include "oracles/c/load/load.h"

namespace emifuzz::oracles::c {
namespace {

ParsedProject parse_case(const Setup& setup, const Case& source) {
  Project project = read_project(source.text);
  apply_options(setup.program, project);
  ParsedProject parsed = setup.parse_project(std::move(project));
  if (parsed.refusal && lang::parses_as_cpp(parsed.project.text(), setup.parse_options()) &&
      !parsed.programs.front())
    throw lang::InputError(std::string(kIsCpp));
  return parsed;
}

std::unique_ptr<Driver> driver_for(const Request& request) {
  const ParsedProject& parsed = request.parsed;
  if (parsed.project.is_compile_only) return compile_driver(request);
  // An object file may hold `main`. If none does, the linker says so.
  return parsed.has_main() || !parsed.project.is_one_file() ? program_driver(request)
                                                            : function_driver(request);
}

Report run_checks(const Executor& executor, const Case& source, const CheckOptions& options,
                  const std::vector<Words>& flag_sets) {
  const Setup& setup = executor.setup;
  const ParsedProject parsed = parse_case(setup, source);
  if (parsed.refusal && !parsed.project.is_compile_only)
    return {.refusal = parsed.refusal->to_line(source.name)};
  // The flags of our own choice are too many to probe, so the judge probes those on which a failure rests.
  for (const Words& flags : setup.chooses_flags ? setup.flag_sets : flag_sets)
    setup.require_usable(flags, parsed.project.is_compile_only, executor.sandbox);
  if (states_slowdown(source.text)) return check_stated_slowdown(executor, source.text, flag_sets);
  Report report;
  if (setup.judges_source || setup.judges_profile || !setup.mutators.empty() || !setup.judges_time) {
    const Request request{source.name, parsed, options, flag_sets};
    report = run_pipeline(executor, request, *driver_for(request));
  }
  if (setup.judges_time && options.effort != Effort::as_written && !report.refusal &&
      report.failures.empty() && !parsed.refusal)
    check_time(executor, source.name, parsed, options, flag_sets, report);
  return report;
}

}  // namespace

Report check(const Executor& executor, const Case& source, const CheckOptions& options,
             const std::vector<Words>& flag_sets) {
  const double before = executor.setup.target_cpu_seconds;
  Report report;
  try {
    report = run_checks(executor, source, options, flag_sets);
  } catch (const lang::InputError& error) {
    report.refusal = message_at(source.name, {}, error.what());
  } catch (const Unavailable&) {
    throw;
  } catch (const std::runtime_error& error) {
    report.verdicts.push_back({Outcome::tool_error, kReferenceRelation, error.what()});
  }
  report.target_cpu_seconds = executor.setup.target_cpu_seconds - before;
  return report;
}

Variants variants_of(const Executor& executor, const Case& source, std::size_t count,
                     std::uint64_t seed) try {
  const ParsedProject parsed = parse_case(executor.setup, source);
  if (parsed.refusal) return {.refusal = parsed.refusal->to_line(source.name)};
  // Where nothing runs nothing is known to be dead, and the variants hold for every input.
  std::vector<Profile> profiles(parsed.programs.size());
  if (parsed.is_run()) {
    const std::shared_ptr<const ReferenceResult> reference = validate(executor, parsed);
    if (reference->refusal) return {.refusal = reference->refusal->to_line(source.name)};
    profiles = reference->profiles;
  }
  // A variant takes the place of the file that was named, so the other sources are left alone.
  profiles.resize(1);
  mutators::Random random(seed);
  Variants result;
  VariantGenerator generator(executor, parsed, profiles, random, 0);
  constexpr std::size_t kPerCall = 64;
  while (result.variants.size() < count) {
    const std::vector<Side> sides = generator.next(std::min(kPerCall, count - result.variants.size()));
    if (sides.empty()) break;
    for (const Side& side : sides)
      result.variants.push_back(
          {side.label(), parsed.project.is_one_file() ? side.within(parsed.project).to_text() : side.text});
  }
  return result;
} catch (const lang::InputError& error) {
  return {.refusal = message_at(source.name, {}, error.what())};
}

}  // namespace emifuzz::oracles::c
