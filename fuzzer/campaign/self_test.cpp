#include <stdexcept>

#include "corpus/errors.h"
#include "fuzzer/campaign/supervisor.h"
#include "fuzzer/report/words.h"
#include "fuzzer/triage/replay.h"

namespace emifuzz::fuzzer::campaign {

void run_self_test(const oracles::System& system, const oracles::DomainOptions& options) {
  using enum oracles::Outcome;
  const oracles::Report report = system.self_test(options);
  const auto unusable = [](const std::string& cause) {
    return corpus::BadInput("the target cannot run the trivial case of the self-test: " +
                            report::brief(cause, 200));
  };
  if (triage::first_verdict(report, violated) != nullptr && !report.failures.empty()) return;
  if (const auto* error = triage::first_verdict(report, tool_error))
    throw std::runtime_error("the self-test failed: " + error->reason);
  if (report.refusal) throw unusable(*report.refusal);
  if (!report.failures.empty()) throw unusable(report.failures.front().actual);
  const auto* undecided = triage::first_verdict(report, inconclusive);
  if (undecided != nullptr && triage::first_verdict(report, holds) == nullptr)
    throw unusable(undecided->reason);
  throw std::runtime_error("the self-test failed: a planted mismatch went unnoticed");
}

}  // namespace emifuzz::fuzzer::campaign
