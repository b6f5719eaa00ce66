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

void take_clues(corpus::Finding& finding, oracles::Clues clues, const oracles::Domain& domain,
                bool watches_blocks) {
  if (clues.symptom.empty()) clues.symptom = finding.evidence.kind;
  if (watches_blocks) {
    clues.binary = domain.diagnoser->binary();
    clues.blocks = domain.diagnoser->blocks(failure_of(finding));
  }
  finding.clues = stored_clues(clues);
}

void take_report(corpus::Finding& finding, const oracles::Diagnosis& diagnosis) {
  finding.title = diagnosis.title;
  finding.facts.clear();
  for (const auto& [topic, text, code] : diagnosis.facts) finding.facts.push_back({topic, text, code});
}

}  // namespace

void update_clues(const oracles::Domain& domain, corpus::Finding& finding, bool watches_blocks) {
  const std::string binary = watches_blocks ? domain.diagnoser->binary() : "";
  if (!finding.clues.symptom.empty() && (binary.empty() || binary == finding.clues.binary)) return;
  const oracles::Diagnosis diagnosis = domain.diagnoser->diagnose(failure_of(finding));
  take_clues(finding, diagnosis.clues, domain, watches_blocks);
  // A finding that no reducer has made may have a title that a person wrote.
  if (finding.target.is_same_release(target_of(domain)) && finding.reduction.original_bytes > 0)
    take_report(finding, diagnosis);
}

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
  take_report(finding, diagnosis);
  take_clues(finding, std::move(diagnosis.clues), domain, options.watches_blocks);
  finding.blame = std::move(diagnosis.blame);
  finding.shape = std::move(diagnosis.shape);
  finding.origins = std::move(diagnosis.origins);
  finding.group = finding.bucket = bucket_of(finding);
  // Other releases have answered for another reproducer.
  if (smallest.repro != original.repro || has_other_flags) finding.releases.clear();
  if (options.wants_suspects(finding)) {
    finding.suspects.clear();
    for (auto& [function, score] : domain.diagnoser->suspects(smallest, original))
      finding.suspects.push_back({std::move(function), score});
  }
  finding.stage = corpus::Stage::reduced;
  return finding;
}

std::string bucket_of(const corpus::Finding& finding) {
  std::string key = fmt::format("{}\n{}\n{}", finding.target.name, finding.evidence.kind, finding.blame);
  for (const std::string& trait : finding.shape) key += '\n' + trait;
  return "g" + corpus::digest(key).substr(0, 8);
}

}  // namespace emifuzz::fuzzer::triage
