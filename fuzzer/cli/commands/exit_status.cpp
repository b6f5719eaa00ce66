#include <algorithm>

#include "fuzzer/cli/commands/commands.h"

namespace emifuzz::fuzzer::cli {

using triage::CaseResult;
using triage::CaseStatus;

bool any_is(const std::vector<CaseResult>& results, CaseStatus status) {
  return std::ranges::count(results, status, &CaseResult::status) != 0;
}

ExitStatus status_of(const std::vector<CaseResult>& results, bool is_incomplete) {
  if (any_is(results, CaseStatus::fails)) return ExitStatus::found;
  if (any_is(results, CaseStatus::tool_error)) return ExitStatus::broken;
  return is_incomplete || !any_is(results, CaseStatus::passes) ? ExitStatus::unusable
                                                               : ExitStatus::nothing_found;
}

void add_result(const Context& context, std::vector<CaseResult>& results, CaseResult result) {
  // A target that cannot be opened gives every finding the same reason.
  const bool is_news = std::ranges::find(results, result.reason, &CaseResult::reason) == results.end();
  if (is_news && !result.reason.empty()) context.console.complain(result.reason);
  results.push_back(std::move(result));
}

}  // namespace emifuzz::fuzzer::cli
