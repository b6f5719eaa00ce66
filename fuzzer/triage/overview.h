#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "corpus/campaign_state.h"
#include "corpus/finding_store.h"

namespace emifuzz::fuzzer::triage {

/// A group holds the reduced findings that are taken for one bug.
struct Group {
  std::string id;
  corpus::Mark mark;
  corpus::GroupRecord record;
  /// There is always a member, and the smallest comes first.
  std::vector<corpus::StoredFinding> members;

  [[nodiscard]] const corpus::StoredFinding& smallest() const { return members.front(); }
  /// Returns the ids under which members were listed before.
  [[nodiscard]] std::set<std::string> former_ids() const;
  /// Says whether a person has said what belongs here.
  [[nodiscard]] bool is_pinned() const;
  void sort();
};

/// An overview lists all that a folder of findings holds.
struct Overview {
  corpus::Path root;
  /// The groups are in the order in which they were first seen.
  std::vector<Group> groups;
  std::vector<corpus::StoredFinding> pending;
  std::vector<corpus::StoredFinding> flaky;
  /// The campaign met these groups, and passed over them for `--known`.
  std::map<std::string, corpus::GroupRecord> known_groups;
  /// These are the builds of a folder that was carried over, or merged from several.
  std::vector<corpus::Sighting> builds;
  /// Each damaged file has one line here.
  std::vector<std::string> errors;
  std::vector<corpus::Sample> timeline;

  /// Counts the reduced findings that are kept.
  [[nodiscard]] std::size_t findings() const;
  /// Returns whether the folder holds something that nobody has dealt with.
  [[nodiscard]] bool has_news() const;
};

/// Throws `corpus::BadInput` if `root` holds neither a campaign nor findings.
Overview survey(const corpus::Path& root);

/// Gives each group its counts from the ledger, and those of the groups that it has taken in. Sorts the
/// groups.
void count_groups(std::vector<Group>& groups, const corpus::Ledger& ledger);

}  // namespace emifuzz::fuzzer::triage
