#include <algorithm>

#include "oracles/c/expect/expectation.h"

namespace emifuzz::oracles::c {

std::optional<Explanation> find_reference_fault(const Executor& executor, const Project& project,
                                                const Words& flags, const ReferenceResult& reference,
                                                const Behaviour& actual) {
  const bool has_bit_int = std::ranges::any_of(
      project.sources, [](const lang::Source& source) { return mentions(source.text, "_BitInt"); });
  // Any other program is given to a second compiler later.
  if (!has_bit_int && !project.is_generated) return std::nullopt;
  const double seconds = reference.run_seconds;
  const Execution unoptimised = executor.execute(project, {.flags = concatenate(flags, {"-O0"})}, seconds);
  if (!unoptimised.build.ok() || unoptimised.behaviour != actual) return std::nullopt;

  if (!has_bit_int) {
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
  return Explanation{"no second compiler confirms the reference's result on _BitInt"};
}

}  // namespace emifuzz::oracles::c
