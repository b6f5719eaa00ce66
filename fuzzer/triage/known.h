#pragma once

#include <map>
#include <string>
#include <vector>

#include "fuzzer/triage/overview.h"
#include "fuzzer/triage/similarity.h"

namespace emifuzz::fuzzer::triage {

/// `--known` passes over these bugs.
struct KnownBugs {
  std::vector<Group> groups;

  /// Adds the groups of a folder, but for those that are marked fixed.
  void add(const Overview& overview);
  /// Adds the known groups that a campaign has met, as far as its ledger describes them.
  void add(const corpus::Ledger& ledger);
};

/// A group, and its `linkage` with some findings.
template <typename Held>
struct Match {
  Held* group = nullptr;
  double linkage = 0;
};

/// Returns the eligible group that is most likely to have the cause of `findings`, or none if none is likely
/// to.
template <typename Groups>
auto best_match(Groups& groups, Members findings, const auto& is_eligible) {
  Match<std::remove_reference_t<decltype(groups.front())>> best;
  for (auto& group : groups)
    if (const double value = is_eligible(group) ? linkage(findings, group.members) : 0;
        value >= kSameCause && value > best.linkage)
      best = {&group, value};
  return best;
}

template <typename Groups>
auto best_match(Groups& groups, Members findings) {
  return best_match(groups, findings, [](const Group&) { return true; });
}

}  // namespace emifuzz::fuzzer::triage
