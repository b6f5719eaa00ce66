#include "fuzzer/triage/reduce.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "corpus/files.h"
#include "fuzzer/triage/records.h"
#include "fuzzer/triage/replay.h"

namespace emifuzz::fuzzer::triage {
namespace {

bool fails_again(const oracles::Domain& domain, const oracles::Failure& failure,
                 const std::string& extension) {
  const oracles::Report report =
      domain.checker->check({"repro" + extension, failure.repro}, {.effort = oracles::Effort::as_written});
  // A check that could not be made says nothing of whether the failure repeats.
  if (const auto* error = first_verdict(report, oracles::Outcome::tool_error);
      error && report.failures.empty())
    throw std::runtime_error(error->reason);
  return std::ranges::count(report.failures, failure.kind, &oracles::Failure::kind) != 0;
}

corpus::Finding as_flaky(corpus::Finding finding) {
  finding.stage = corpus::Stage::flaky;
  finding.group.clear();
  return finding;
}

}  // namespace

corpus::Finding reduce(const oracles::Domain& domain, corpus::Finding finding, const ReduceOptions& options) {
  const oracles::Failure original = failure_of(finding);
  corpus::Confirmation& confirmation = finding.confirmation;
  if (confirmation.tries == 0 || confirmation.reproduced < confirmation.tries) {
    confirmation = {.tries = kConfirmationTries};
    for (unsigned i = 0; i < kConfirmationTries; ++i)
      confirmation.reproduced += fails_again(domain, original, finding.extension) ? 1 : 0;
    if (confirmation.reproduced < confirmation.tries) return as_flaky(std::move(finding));
  }
  finding.stage = corpus::Stage::pending;
  finding.group.clear();
  options.on_progress(finding);

  const auto adopt = [&](const oracles::Failure& smaller) {
    finding.evidence = evidence_of(smaller);
    // What the campaign learns from this reduction must apply to failures as they are first seen.
    finding.evidence.signature = original.signature;
  };
  bool stopped = false;
  const oracles::Failure smallest = domain.reducer->shrink(
      original, {.jobs = options.jobs,
                 .should_stop = [&] { return stopped = stopped || options.should_stop(); },
                 .on_progress =
                     [&](const oracles::Failure& smaller) {
                       adopt(smaller);
                       options.on_progress(finding);
                     }});
  adopt(smallest);
  finding.reduction.complete = !stopped;
  if (stopped && !options.last_attempt) return finding;

  // The reproducer is what people will run, so it is tried once as it is written.
  const bool has_other_flags = smallest.flags != original.flags;
  if ((smallest.repro != original.repro || has_other_flags) &&
      !fails_again(has_other_flags ? options.open_with(smallest.flags) : domain, smallest,
                   finding.extension)) {
    adopt(original);
    ++confirmation.tries;
    return as_flaky(std::move(finding));
  }
  oracles::Diagnosis diagnosis = domain.diagnoser->diagnose(smallest);
  finding.blame = std::move(diagnosis.blame);
  finding.shape = std::move(diagnosis.shape);
  finding.title = std::move(diagnosis.title);
  finding.origins = std::move(diagnosis.origins);
  finding.group = group_id(finding);
  if (options.wants_suspects(finding.group)) {
    finding.suspects.clear();
    for (auto& [function, score] : domain.diagnoser->suspects(smallest, original))
      finding.suspects.push_back({std::move(function), score});
  }
  finding.stage = corpus::Stage::reduced;
  return finding;
}

std::string group_id(const corpus::Finding& finding) {
  std::string key = fmt::format("{}\n{}\n{}", finding.target.name, finding.evidence.kind, finding.blame);
  for (const std::string& trait : finding.shape) key += '\n' + trait;
  return "g" + corpus::digest(key).substr(0, 8);
}

}  // namespace emifuzz::fuzzer::triage
