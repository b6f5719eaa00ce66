#include "fuzzer/cli/commands/exit_status.h"

#include <algorithm>

namespace emifuzz::fuzzer::cli {

using triage::Answer;
using triage::Trial;

bool any_is(const std::vector<Trial>& trials, Answer answer) {
  return std::any_of(trials.begin(), trials.end(),
                     [&](const Trial& trial) { return trial.answer == answer; });
}

ExitStatus status_of(const std::vector<Trial>& trials, bool is_incomplete) {
  if (any_is(trials, Answer::fails)) return ExitStatus::found;
  if (any_is(trials, Answer::tool_error)) return ExitStatus::broken;
  return is_incomplete || !any_is(trials, Answer::passes) ? ExitStatus::unusable : ExitStatus::nothing_found;
}

void add_trial(const Context& context, std::vector<Trial>& trials, Trial trial) {
  // A target that cannot be opened gives every finding the same reason.
  const bool is_news = std::ranges::find(trials, trial.reason, &Trial::reason) == trials.end();
  if (is_news && !trial.reason.empty()) context.console.complain(trial.reason);
  trials.push_back(std::move(trial));
}

}  // namespace emifuzz::fuzzer::cli
