#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "oracles/sql/check/script.h"
#include "oracles/sql/setup.h"

namespace emifuzz::oracles::sql {

/// Finds the basic blocks of an engine that are particular to a failure. It first runs a fixed sample of
/// generated queries, to learn how rare each block is.
class BlockProfiler {
 public:
  explicit BlockProfiler(Setup& setup);

  /// A block weighs more the rarer it is in the sample, and the more of the failure's holding neighbours do
  /// without it. `judging` derives those.
  std::vector<WeightedBlock> weigh(const Failure& reduced, const Script& script, Database& judging);
  /// Returns the blocks that a failing script runs, but for the common ones.
  targets::coverage::Blocks blocks_of_failure(const Script& script);

 private:
  void run_sample();
  /// Returns the sorted blocks that have run since the last call. A new engine gets a new watch.
  targets::coverage::Blocks take(bool has_died);
  std::pair<Outcome, targets::coverage::Blocks> trace(const Script& script,
                                                      const targets::sql::Limits& limits);

  [[nodiscard]] double rarity_of(std::uint32_t block) const;

  Setup& setup_;
  std::unique_ptr<targets::sql::Engine> engine_;
  /// This counts, for each block, the queries of the sample that ran it.
  std::unordered_map<std::uint32_t, unsigned> runs_;
  /// These blocks ran so often that they are no longer watched.
  targets::coverage::Blocks common_;
};

/// Says whether `run`, which is sorted, has nearly all the weight of `blocks`.
bool covers(const targets::coverage::Blocks& run, std::span<const WeightedBlock> blocks);

}  // namespace emifuzz::oracles::sql
