#include "fuzzer/triage/gate.h"

#include <array>

#include "fuzzer/triage/records.h"
#include "fuzzer/triage/reduce.h"

namespace emifuzz::fuzzer::triage {

std::string_view name_of(Standing standing) {
  constexpr std::array<std::string_view, 6> kNames = {"new",    "in-baseline", "known",
                                                      "passes", "undecided",   "tool-error"};
  return kNames.at(static_cast<std::size_t>(standing));
}

Ruling Gate::judge(const corpus::StoredFinding& stored) {
  Ruling ruling = judge_once(stored);
  // An old bug that shows only now and then must not fail somebody's change.
  for (unsigned tries = 1; tries < kConfirmationTries && ruling.standing == Standing::fresh; ++tries) {
    ruling = judge_once(stored);
    if (ruling.standing == Standing::passes) return {stored, Standing::undecided, "it is flaky"};
  }
  return ruling;
}

Ruling Gate::judge_once(const corpus::StoredFinding& stored) {
  const Trial trial = replay(on_target_, target_, stored);
  switch (trial.answer) {
    case Answer::passes: return {stored, Standing::passes};
    case Answer::cannot_tell: return {stored, Standing::undecided, trial.reason};
    case Answer::tool_error: return {stored, Standing::tool_error, trial.reason};
    case Answer::fails: break;
  }
  Ruling ruling{stored, Standing::fresh};
  ruling.stored.finding.evidence.expected = trial.report.failures.front().expected;
  ruling.stored.finding.evidence.actual = trial.report.failures.front().actual;
  if (known_.groups.contains(stored.finding.group)) {
    ruling.standing = Standing::known;
  } else if (baseline_) {
    const Trial before = replay(on_baseline_, *baseline_, stored);
    if (before.answer == Answer::fails) ruling.standing = Standing::in_baseline;
    if (before.answer == Answer::tool_error) ruling.standing = Standing::tool_error;
    // A bug in a feature that the baseline lacks is a new bug.
    if (!before.reason.empty()) ruling.reason = "the baseline cannot tell: " + before.reason;
  }
  return ruling;
}

Ruling Gate::judge(const Group& group) {
  Ruling gravest = judge(group.smallest());
  for (std::size_t i = 1; i < group.members.size() && gravest.standing != Standing::fresh; ++i)
    if (Ruling other = judge(group.members[i]); other.standing < gravest.standing) gravest = std::move(other);
  return gravest;
}

Trial Gate::replay(Replayer& replayer, oracles::DomainOptions options, const corpus::StoredFinding& stored) {
  const corpus::Evidence& evidence = stored.finding.evidence;
  // A finding has its own files and runs.
  options.drop(oracles::Option::Role::input);
  return replayer.replay({&system_,
                          replay_options(system_, {}, evidence.flags, options),
                          {stored.repro_path().filename(), evidence.repro}});
}

}  // namespace emifuzz::fuzzer::triage
