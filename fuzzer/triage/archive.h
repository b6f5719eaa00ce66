#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "fuzzer/triage/known.h"

namespace emifuzz::fuzzer::triage {

/// Says what became of a finding that triage has finished with.
struct Filing {
  enum class As : std::uint8_t {
    new_group,
    /// The group had been marked fixed, and is new again.
    returned,
    repeat,
    known,
    flaky,
  };

  As as;
  /// The folder is empty if the finding was only counted.
  std::optional<corpus::Path> folder;
  std::string group;
  /// The finding has shown that these groups have the same cause, and they have joined its group.
  std::vector<std::string> joined;
};

/// Puts each finding into the group that has its cause, keeps a few of each group, and counts the rest in the
/// ledger. People may mark, join and split the groups meanwhile.
class Archive {
 public:
  /// A group keeps the smallest few of each bucket. A large group keeps one, and a full group takes no more
  /// buckets.
  static constexpr std::size_t kKeptPerBucket = 3;
  static constexpr std::size_t kLargeGroup = 9;
  static constexpr std::size_t kFullGroup = 24;
  /// So many reductions into a group make its cause well known.
  static constexpr std::uint64_t kWellKnownReductions = 8;
  static constexpr std::size_t kKeptFlakyPerSignature = 1;
  static constexpr std::size_t kKeptFlaky = 20;

  Archive(const Overview& overview, corpus::Ledger& ledger, KnownBugs known);

  /// Takes a reduced or a flaky finding.
  Filing file(corpus::Finding finding);
  /// Takes a whole group of another folder, and counts nothing.
  void adopt(const Group& other);
  [[nodiscard]] bool holds(const std::string& id) const;
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  /// Returns a finding for each well-known cause, which has only its group and its `core_of`.
  [[nodiscard]] std::vector<corpus::Finding> well_known() const;

 private:
  /// Makes the ledger agree with these groups.
  void take(std::vector<Group> groups);
  /// Returns false if the group has changed on disk, after reading all groups again.
  bool is_current(const Group& group);
  Group& add_group(const corpus::Finding& finding, const std::string& wanted_id);
  Filing file_flaky(const corpus::Finding& finding);
  std::optional<corpus::Path> keep_if_small(corpus::Finding finding, Group& group);
  corpus::Path keep(corpus::Finding finding, Group& group);
  Group& home_for(const Group& other);
  void join_neighbours(Filing& filing);

  corpus::Path root_;
  corpus::Ledger& ledger_;
  KnownBugs known_;
  std::vector<Group> groups_;
  std::multiset<std::string> flaky_signatures_;
};

}  // namespace emifuzz::fuzzer::triage
