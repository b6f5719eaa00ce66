#pragma once

#include <functional>
#include <string>

#include "corpus/finding.h"
#include "oracles/domain.h"

namespace emifuzz::fuzzer::triage {

inline constexpr unsigned kConfirmationTries = 3;

struct ReduceOptions {
  unsigned jobs = 1;
  std::function<bool()> should_stop = [] { return false; };
  /// A last attempt diagnoses what there is when it is stopped. Any other leaves the finding pending, because
  /// the shape of a half-reduced case would pass for a group of its own.
  bool last_attempt = false;
  /// This function gets the finding once it is confirmed, and then each smaller form.
  std::function<void(const corpus::Finding&)> on_progress = [](const corpus::Finding&) {};
  /// Ranking suspects costs as much as a few reductions, so a campaign does it only for a new group.
  std::function<bool(const corpus::Finding& reduced)> wants_suspects = [](const corpus::Finding&) {
    return true;
  };
  /// The clues may come from breakpoints in the target.
  bool watches_blocks = true;
  /// Opens the same target under other flags, which is needed once the reducer has dropped one.
  std::function<oracles::Domain(const std::vector<std::string>& flags)> open_with;
};

/// Confirms, shrinks and diagnoses. The stage of the result says how far that went. Its group is its bucket,
/// until an archive files it. The caller accounts for `Reduction::cpu_seconds` and `Reduction::attempts`.
corpus::Finding reduce(const oracles::Domain& domain, corpus::Finding finding, const ReduceOptions& options);

/// The bucket is the same for every finding of one system with this kind, blame and shape, on any release.
std::string bucket_of(const corpus::Finding& finding);

/// Collects the clues of a finding that fails on this target, unless it has them for this very binary. On the
/// build where it was found, it gets its title and its facts too.
void update_clues(const oracles::Domain& domain, corpus::Finding& finding, bool watches_blocks);

}  // namespace emifuzz::fuzzer::triage
