#pragma once

#include <vector>

#include "fuzzer/cli/context.h"
#include "fuzzer/triage/replay.h"

namespace emifuzz::fuzzer::cli {

bool any_is(const std::vector<triage::CaseResult>& results, triage::CaseStatus status);
/// A failure outweighs all else.
ExitStatus status_of(const std::vector<triage::CaseResult>& results, bool is_incomplete);
/// Adds the result, and prints its reason at once if it has one.
void add_result(const Context& context, std::vector<triage::CaseResult>& results, triage::CaseResult result);

}  // namespace emifuzz::fuzzer::cli
