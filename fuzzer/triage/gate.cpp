#include "fuzzer/triage/gate.h"

#include <array>

#include "fuzzer/triage/records.h"
#include "fuzzer/triage/reduce.h"

namespace emifuzz::fuzzer::triage {

std::string_view name_of(GateStatus status) {
  constexpr std::array<std::string_view, 6> kNames = {"new",    "in-baseline", "known",
                                                      "passes", "undecided",   "tool-error"};
  return kNames.at(static_cast<std::size_t>(status));
}

GateResult Gate::judge(const corpus::StoredFinding& stored) {
  GateResult result = judge_once(stored);
  // An old bug that shows only now and then must not fail somebody's change.
  for (unsigned tries = 1; tries < kConfirmationTries && result.status == GateStatus::fresh; ++tries) {
    result = judge_once(stored);
    if (result.status == GateStatus::passes) return {stored, GateStatus::undecided, "it is flaky"};
  }
  return result;
}

GateResult Gate::judge_once(const corpus::StoredFinding& stored) {
  // A bug may need a flag that its relation added, so the finding's own flags come first.
  const std::vector<std::string>& own = stored.finding.evidence.flags;
  GateResult worst = judge_under(own, stored);
  for (const std::vector<std::string>& flags : target_.flag_sets) {
    if (worst.status != GateStatus::passes && worst.status != GateStatus::undecided) break;
    if (flags == own) continue;
    // A pass under other flags says nothing of a bug that could not be tried under its own.
    if (GateResult other = judge_under(flags, stored);
        other.status != GateStatus::undecided && other.status != GateStatus::passes)
      worst = std::move(other);
  }
  return worst;
}

GateResult Gate::judge_under(const std::vector<std::string>& flags, const corpus::StoredFinding& stored) {
  const CaseResult now = on_target_.replay(on_target(system_, target_, flags, stored.finding));
  switch (now.status) {
    case CaseStatus::passes: return {stored, GateStatus::passes};
    case CaseStatus::cannot_tell: return {stored, GateStatus::undecided, now.reason};
    case CaseStatus::tool_error: return {stored, GateStatus::tool_error, now.reason};
    case CaseStatus::fails: break;
  }
  GateResult result{stored, GateStatus::fresh};
  result.stored.finding.evidence.flags = flags;
  result.stored.finding.evidence.expected = now.report.failures.front().expected;
  result.stored.finding.evidence.actual = now.report.failures.front().actual;
  if (!stored.finding.group.empty() && best_match(known_.groups, {&stored, 1}).group != nullptr) {
    result.status = GateStatus::known;
  } else if (baseline_) {
    const CaseResult before = on_baseline_.replay(on_target(system_, *baseline_, flags, stored.finding));
    if (before.status == CaseStatus::fails) result.status = GateStatus::in_baseline;
    if (before.status == CaseStatus::tool_error) result.status = GateStatus::tool_error;
    // A bug in a feature that the baseline lacks is a new bug.
    if (!before.reason.empty()) result.reason = "the baseline cannot tell: " + before.reason;
  }
  return result;
}

GateResult Gate::judge(const Group& group) {
  if (group.record.known) return {group.smallest(), GateStatus::known};
  GateResult worst = judge(group.smallest());
  for (std::size_t i = 1; i < group.members.size() && worst.status != GateStatus::fresh; ++i)
    if (GateResult other = judge(group.members[i]); other.status < worst.status) worst = std::move(other);
  return worst;
}

}  // namespace emifuzz::fuzzer::triage
