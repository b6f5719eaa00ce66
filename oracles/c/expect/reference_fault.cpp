#include "oracles/c/expect/expectation.h"

namespace emifuzz::oracles::c {

std::optional<Explanation> find_reference_fault(const Executor& executor, const ParsedProject& parsed,
                                                const Words& flags, const ReferenceResult& reference,
                                                const Behaviour& actual) {
  const Project& project = parsed.project;
  const bool is_wide = parsed.has(&lang::Traits::has_wide_bit_int);
  // Any other program is given to a second compiler later.
  if (!is_wide && !project.is_generated) return std::nullopt;
  const double seconds = reference.run_seconds;
  const Execution unoptimised = executor.execute(project, {.flags = concatenate(flags, {"-O0"})}, seconds);
  if (!unoptimised.build.ok() || unoptimised.behaviour != actual) return std::nullopt;

  if (!is_wide) {
    const std::optional<Behaviour> optimised = run_unsanitized(executor, project, seconds, {"-O2"});
    if (!optimised || *optimised == reference.behaviour) return std::nullopt;
    return Explanation{"the reference gives another result when it optimises"};
  }
  // Clang 19 gets some wide integers wrong at every level, such as a checked product of mixed signs.
  const cc::Compiler* gcc = executor.setup.gcc(executor.sandbox);
  const cc::Job job{.flags = concatenate(executor.setup.dialect, {"-O0"})};
  if (gcc != nullptr && executor.build_with(*gcc, project, job).ok() &&
      executor.run_here(project, seconds) == reference.behaviour)
    return std::nullopt;
  return Explanation{"no second compiler confirms the reference's result on a wide _BitInt"};
}

}  // namespace emifuzz::oracles::c
