#pragma once

#include <map>
#include <string_view>

#include "fuzzer/campaign/assignments.h"
#include "fuzzer/campaign/jobs/job_process.h"
#include "fuzzer/campaign/jobs/shared_state.h"

/// These functions run in the supervisor's children.
namespace emifuzz::fuzzer::campaign {

/// Fuzzes, with the target in this very process where it can be.
[[noreturn]] void fuzz(const Settings& settings, const Assignment& assignment,
                       const guidance::StoredCorpus& stored_corpus, const corpus::SeedTable& seeds,
                       SharedState& shared, const Channel& channel);

/// Checks the case over which a worker died again, with the target in another process.
void recheck(const Settings& settings, const Assignment& assignment, std::string_view text,
             SharedState& shared, const Channel& channel);

/// Asks for one attempt to reduce a pending finding. Suspects are ranked unless it lands in one of `groups`.
struct ReductionOrder {
  std::string packed_finding;
  std::vector<std::string> groups;
  double cpu_seconds = 0;

  static auto fields(auto& self) { return std::tie(self.packed_finding, self.groups, self.cpu_seconds); }
};

/// Carries out the order, and sends how far it has come now and then. If the target was costly to open, as a
/// server is, this keeps it open and waits for more orders.
void serve_reductions(const Settings& settings, ReductionOrder order, Channel& channel);

}  // namespace emifuzz::fuzzer::campaign
