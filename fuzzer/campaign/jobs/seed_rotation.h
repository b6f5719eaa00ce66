#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "corpus/campaign_state.h"
#include "oracles/domain.h"

namespace emifuzz::fuzzer::campaign {

/// Says which of the user's seeds a worker comes back to next, and keeps the figures of each.
class SeedRotation {
 public:
  struct Entry {
    const oracles::Case* file;
    /// This is unset until the worker first loads the file.
    std::optional<oracles::Case> loaded;
    /// These count the whole campaign.
    corpus::SeedFigures figures;
  };

  /// Job number `job` gets its own share of `seeds`, or all of them if there are too few to share. With
  /// `goes_by_cases`, no choice depends on a clock.
  SeedRotation(const std::vector<oracles::Case>& seeds, const corpus::SeedTable& so_far, std::size_t job,
               std::size_t jobs, bool goes_by_cases);

  /// Returns null if this job does not have the file.
  Entry* find(const oracles::Case& file);
  /// Returns the usable seed that has had least so far, or null. One that mostly fails would find its bug
  /// again and again, and is given only if `takes_failing` and there is no other.
  Entry* next(bool takes_failing);

  /// Counts one case that came from a seed.
  void record(Entry& entry, const oracles::Report& report, double cpu_seconds, bool is_first_visit);
  /// Returns the figures that have been added since the last call.
  corpus::SeedTable take_news() { return std::exchange(news_, {}); }

 private:
  std::vector<Entry> entries_;
  bool goes_by_cases_;
  corpus::SeedTable news_;
};

}  // namespace emifuzz::fuzzer::campaign
