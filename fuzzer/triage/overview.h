#pragma once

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
};

/// An overview lists all that a folder of findings holds.
struct Overview {
  corpus::Path root;
  /// The groups are in the order in which they were first seen.
  std::vector<Group> groups;
  std::vector<corpus::StoredFinding> pending;
  std::vector<corpus::StoredFinding> flaky;
  /// The campaign met this many groups that it passed over for `--known`.
  std::size_t known_groups = 0;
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

/// `--known` passes over these bugs, which are all in its folders but those marked fixed.
struct KnownBugs {
  std::set<std::string> groups;
  /// Maps each signature to its group.
  std::map<std::string, std::string> signatures;

  void add(const Overview& overview);
};

}  // namespace emifuzz::fuzzer::triage
