#pragma once

#include <vector>

#include "fuzzer/cli/context.h"
#include "fuzzer/triage/replay.h"

namespace emifuzz::fuzzer::cli {

bool any_is(const std::vector<triage::Trial>& trials, triage::Answer answer);
/// A failure outweighs all else.
ExitStatus status_of(const std::vector<triage::Trial>& trials, bool is_incomplete);
/// Adds the result, and prints its reason at once if it has one.
void add_trial(const Context& context, std::vector<triage::Trial>& trials, triage::Trial trial);

}  // namespace emifuzz::fuzzer::cli
