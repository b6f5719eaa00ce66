#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fuzzer/report/results.h"

namespace emifuzz::fuzzer::report {

struct Page {
  triage::Overview overview;
  /// Absent for a mere folder of findings.
  std::optional<corpus::CampaignState> state;
  /// One for each campaign that went into it.
  std::vector<std::vector<corpus::Sample>> timelines;
  std::vector<oracles::System> systems;
};

/// One file that loads nothing else and runs no script.
std::string to_html(const Page& page);

}  // namespace emifuzz::fuzzer::report
