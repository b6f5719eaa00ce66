#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string_view>

#include "corpus/campaign_state.h"
#include "corpus/finding.h"
#include "fuzzer/campaign/child.h"
#include "fuzzer/campaign/scoreboard.h"
#include "fuzzer/campaign/settings.h"
#include "fuzzer/guidance/pool.h"

/// All that runs in the supervisor's children.
namespace emifuzz::fuzzer::campaign {

struct Seed {
  enum class Origin : std::uint8_t {
    built_in,
    user,
    /// A case of the corpus whose features are not known.
    corpus,
  };

  oracles::Case subject;
  Origin origin;
};

struct Assignment {
  /// Where this worker's choices start.
  std::uint64_t random_seed = 0;
  /// It ends when its scoreboard has seen this many cases begin.
  std::optional<std::uint64_t> runs;
  /// The `CheckOptions::turn` of its first case. Those of the other jobs lie between its own.
  std::uint64_t first_turn = 0;
  /// The number of its job.
  unsigned job = 0;
  /// Those that have not been checked yet, the built-in ones last. All others come before any other case.
  std::deque<Seed> seeds;
};

/// Fuzzes under libFuzzer, with the target in this very process where it can be.
[[noreturn]] void fuzz(const Settings& settings, const Assignment& assignment, const guidance::Pool& pool,
                       const corpus::SeedTable& seeds, Scoreboard& scoreboard, const Channel& channel);

/// Checks again, with the target at arm's length, the case over which a worker died.
void recheck(const Settings& settings, const Assignment& assignment, std::string_view text,
             Scoreboard& scoreboard, const Channel& channel);

/// Makes one attempt to reduce a pending finding, and sends how far it has come now and then. It ranks
/// suspects unless the finding lands in one of `groups`.
void attempt_reduction(const Settings& settings, const corpus::Finding& finding,
                       const std::map<std::string, corpus::GroupRecord>& groups, double cpu_seconds,
                       const Channel& channel);

}  // namespace emifuzz::fuzzer::campaign
