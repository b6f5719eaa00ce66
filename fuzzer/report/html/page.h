#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fuzzer/report/results.h"

namespace emifuzz::fuzzer::report {

struct Page {
  triage::Overview overview;
  /// The state is absent for a folder that holds only findings.
  std::optional<corpus::CampaignState> state;
  /// Each campaign that was merged into the folder has a timeline.
  std::vector<std::vector<corpus::Sample>> timelines;
  std::vector<oracles::System> systems;
};

/// Returns one HTML file that loads nothing else and runs no script.
std::string to_html(const Page& page);

}  // namespace emifuzz::fuzzer::report
