#pragma once

#include "fuzzer/campaign/settings.h"
#include "fuzzer/cli/context.h"

namespace emifuzz::fuzzer::cli {

// These are in campaigns.cpp.
ExitStatus run(const Context& context);
ExitStatus status(const Context& context);
ExitStatus coverage(const Context& context);
ExitStatus merge(const Context& context);
ExitStatus write_report(const Context& context);

// These are in cases.cpp.
ExitStatus check(const Context& context);
ExitStatus mutate(const Context& context);

// These are in replay.cpp.
ExitStatus replay(const Context& context);
ExitStatus bisect(const Context& context);
/// Returns a finding as `replay` runs it.
triage::Replayable replayable_of(const Context& context, const corpus::StoredFinding& stored);

// These are in findings.cpp.
ExitStatus findings(const Context& context);
ExitStatus show(const Context& context);

ExitStatus export_finding(const Context& context);

// These are in groups.cpp.
ExitStatus mark(const Context& context);
ExitStatus split(const Context& context);
ExitStatus regroup(const Context& context);

// This is in reduce.cpp.
ExitStatus reduce(const Context& context);

// This is in smoke.cpp.
ExitStatus smoke(const Context& context);

// These are in about.cpp.
ExitStatus relations(const Context& context);
ExitStatus configurations(const Context& context);
ExitStatus doctor(const Context& context);

/// Says why a run proves nothing.
struct RunProblem {
  ExitStatus status;
  std::string message;
};

// These are in fuzzing.cpp, for `run` and `smoke`.
campaign::Settings settings_of(const Context& context);
/// Runs the campaign, with its progress on standard error.
std::optional<RunProblem> run_campaign(const Context& context, const campaign::Settings& settings);

/// Opens the baseline, if there is one, to see that it works.
std::optional<oracles::TargetInfo> baseline_of(const campaign::Settings& settings);
/// Says of each group that the campaign has found whether it is new, and looks for a new bug in the rest.
std::vector<triage::GateResult> judge_campaign(const Context& context, const campaign::Settings& settings,
                                               const triage::Overview& overview);

// This is in known.cpp.
triage::KnownBugs known_bugs(const Context& context, const campaign::Settings& settings);

// This is in carry_over.cpp.
/// Makes the campaign in `settings.out`, if there is one, a campaign on the build that `settings` names.
void carry_over(const Context& context, const campaign::Settings& settings);

// These are in exit_status.cpp.
bool any_is(const std::vector<triage::CaseResult>& results, triage::CaseStatus status);
/// A failure outweighs all else.
ExitStatus status_of(const std::vector<triage::CaseResult>& results, bool is_incomplete);
/// Adds the result, and prints its reason at once if it has one.
void add_result(const Context& context, std::vector<triage::CaseResult>& results, triage::CaseResult result);

/// Names each damaged file on standard error.
triage::Overview survey_and_complain(const Context& context, const corpus::Path& root);

}  // namespace emifuzz::fuzzer::cli
