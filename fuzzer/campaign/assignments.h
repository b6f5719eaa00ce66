#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "corpus/campaign_state.h"
#include "fuzzer/campaign/settings.h"
#include "fuzzer/guidance/stored_corpus.h"

namespace emifuzz::fuzzer::campaign {

struct Seed {
  /// A seed from the `corpus` is a stored case whose features are not known.
  enum class Origin : std::uint8_t { built_in, user, corpus };

  oracles::Case subject;
  Origin origin;
};

struct Assignment {
  unsigned job = 0;
  std::uint64_t random_seed = 0;
  /// The job ends when it has begun this many cases.
  std::optional<std::uint64_t> runs;
  /// This is the `CheckOptions::turn` of its first case. The turns of the other jobs lie between its own.
  std::uint64_t first_turn = 0;
  /// These have not been checked yet. The built-in ones come last, and all others precede any generated case.
  std::deque<Seed> seeds;
};

/// Shares the unchecked seeds and the runs among the jobs. It clears the refusals in `state`, as a refused
/// seed gets another try: the options may have changed.
std::vector<Assignment> assign_jobs(const Settings& settings, corpus::CampaignState& state,
                                    const corpus::Ledger& ledger,
                                    const guidance::StoredCorpus& stored_corpus);

}  // namespace emifuzz::fuzzer::campaign
