#pragma once

#include <string>
#include <vector>

#include "corpus/campaign_state.h"
#include "corpus/finding_store.h"

namespace emifuzz::fuzzer::triage {

/// The reduced findings that are taken for one bug.
struct Group {
  std::string id;
  corpus::Mark mark;
  corpus::GroupRecord record;
  /// The smallest first; never empty.
  std::vector<corpus::StoredFinding> members;

  [[nodiscard]] const corpus::StoredFinding& smallest() const { return members.front(); }
};

/// All that a folder of findings holds.
struct Overview {
  corpus::Path root;
  /// In the order in which they were first seen.
  std::vector<Group> groups;
  std::vector<corpus::StoredFinding> pending;
  std::vector<corpus::StoredFinding> flaky;
  /// The groups that a campaign met and passed over for `--known`.
  std::size_t known_groups = 0;
  /// One line for each damaged file.
  std::vector<std::string> errors;
  std::vector<corpus::Sample> timeline;

  /// The number of reduced findings that are kept.
  [[nodiscard]] std::size_t findings() const;
  /// Whether it holds something that nobody has dealt with.
  [[nodiscard]] bool has_news() const;
};

/// Throws `corpus::BadInput` if `root` holds neither a campaign nor findings.
Overview survey(const corpus::Path& root);

/// The bugs that `--known` passes over: all in those folders but the ones marked fixed.
struct KnownBugs {
  std::set<std::string> groups;
  /// To their groups.
  std::map<std::string, std::string> signatures;

  void add(const Overview& overview);
};

}  // namespace emifuzz::fuzzer::triage
