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

}  // namespace emifuzz::fuzzer::campaign
