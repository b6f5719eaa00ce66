#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/campaign_state.h"
#include "fuzzer/campaign/settings.h"
#include "fuzzer/triage/archive.h"

namespace emifuzz::fuzzer::campaign {

struct JobProgress {
  /// This is "fuzzing", "reducing", "rechecking" or "idle".
  std::string_view activity;
  std::uint64_t cases = 0;
  std::uint64_t resident_bytes = 0;
};

struct Progress {
  const corpus::CampaignState& state;
  /// This counts from the start of this run.
  double wall_seconds = 0;
  std::size_t groups = 0;
  std::size_t pending = 0;
  /// The workers have stopped, and triage is finishing.
  bool wrapping_up = false;
  /// This is the share of its nearest limit that this run has used, if it has a limit.
  std::optional<double> done;
  std::vector<JobProgress> jobs;
};

/// A campaign calls these to tell a person what goes on.
struct Observer {
  std::function<void(const corpus::CampaignState&, bool resumed)> on_start;
  /// This is called about once a second.
  std::function<void(const Progress&)> on_progress;
  std::function<void(const corpus::Finding&, const triage::Filing&)> on_filed;
  std::function<void(const std::string&)> on_notice;
};

/// Proves that a mismatch would be noticed on this target. Throws `corpus::BadInput` if the target cannot
/// even run the test, and `std::runtime_error` if the fault is ours.
void run_self_test(const oracles::System& system, const oracles::DomainOptions& options);

/// Runs or resumes the campaign in `settings.out` until a limit or an interrupt, and returns the tally of
/// this run. However it ends, all that it has found is on disk and no process of it is left.
///
/// Throws `targets::Unavailable` or `corpus::BadInput` if the target or the folder is of no use.
corpus::Tally run(const Settings& settings, const Observer& observer);

}  // namespace emifuzz::fuzzer::campaign
