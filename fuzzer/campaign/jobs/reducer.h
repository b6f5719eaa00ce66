#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "fuzzer/campaign/jobs/job_process.h"
#include "fuzzer/campaign/settings.h"

namespace emifuzz::fuzzer::campaign {

/// Asks for one attempt to reduce a pending finding.
struct ReductionOrder {
  std::string packed_finding;

  /// These are the packed `Archive::well_known`. A failure that has such a cause is not reduced.
  std::vector<std::string> well_known;
  double cpu_seconds = 0;

  static auto fields(auto& self) { return std::tie(self.packed_finding, self.well_known, self.cpu_seconds); }
};

/// Carries out the order, and sends how far it has come now and then. A target without flags stays open for
/// more orders, since a server is costly to start, and an engine's blocks are costly to count.
void serve_reductions(const Settings& settings, ReductionOrder order, Channel& channel);

}  // namespace emifuzz::fuzzer::campaign
