#include <tuple>

#include "mutators/c/experiments/experiments.h"
#include "oracles/c/expect/expectation.h"

namespace emifuzz::oracles::c {

std::optional<Explanation> find_pointer_misuse(const Executor& executor, const ParsedProject& parsed,
                                               double run_seconds) {
  const Project changed = parsed.rewritten_by(lang::read_dangling_pointers);
  if (changed == parsed.project || !executor
                                        .build_reference(changed, cc::Sanitizer::address_and_undefined,
                                                         {"-fsanitize=pointer-compare,pointer-subtract"})
                                        .ok())
    return std::nullopt;
  std::string reports;
  std::ignore = executor.run_each(changed, [&](const cc::Invocation& invocation) {
    cc::ReferenceRun run = cc::Reference::run(executor.sandbox, run_seconds, invocation);
    reports += run.reports;
    return std::move(run.result);
  });
  const std::optional<cc::SanitizerReport> report = cc::first_report(reports, changed.waivers);
  if (report && report->message == "invalid-pointer-pair")
    return Explanation{"pointers into different objects are subtracted or ordered"};
  if (report && mentions(report->kind, "-use-after-"))
    return Explanation{"the result depends on a pointer to an object that no longer exists"};
  return std::nullopt;
}

}  // namespace emifuzz::oracles::c
