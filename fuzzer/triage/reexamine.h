#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fuzzer/triage/overview.h"
#include "fuzzer/triage/replay.h"

namespace emifuzz::fuzzer::triage {

/// Says how the groups of a folder have fared on a build.
struct Reexamination {
  /// These hold the ids of groups.
  std::vector<std::string> fixed;
  std::vector<std::string> returned;
  std::size_t failing = 0;
  /// Each finding that the build could not check has a line here.
  std::vector<std::string> undecided;
};

struct ReexamineOptions {
  /// Says on what a finding is replayed.
  std::function<Replayable(const corpus::StoredFinding&)> replayable_of;
  bool watches_blocks = true;
  /// The build counts as a new one even where it has the id of that on which a finding was found.
  bool is_new_build = false;
  std::function<void(const std::string&)> on_progress = [](const std::string&) {};
};

/// Replays every finding, and saves its result and its clues. What a new build passes leaves its group, and
/// is marked fixed. Throws `std::runtime_error` if emifuzz or its environment fails.
Reexamination reexamine(std::vector<Group>& groups, const ReexamineOptions& options);

}  // namespace emifuzz::fuzzer::triage
