#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fuzzer/triage/overview.h"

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
};

/// Keeps the smallest few findings of each group, and counts the rest in the ledger.
class Archive {
 public:
  static constexpr std::size_t kKeptPerGroup = 3;
  static constexpr std::size_t kKeptFlakyPerSignature = 1;
  static constexpr std::size_t kKeptFlaky = 20;

  Archive(const Overview& overview, corpus::Ledger& ledger, const KnownBugs& known);

  /// Takes a reduced or a flaky finding.
  Filing file(const corpus::Finding& finding);
  [[nodiscard]] bool holds(const std::string& id) const;
  [[nodiscard]] std::vector<corpus::Path> folders_of(const std::string& group) const;
  [[nodiscard]] std::size_t groups() const { return members_.size(); }

 private:
  struct Member {
    corpus::Path folder;
    std::size_t bytes = 0;
    std::string repro_digest;
    std::vector<corpus::Suspect> suspects;
  };

  Filing file_flaky(const corpus::Finding& finding);
  std::optional<corpus::Path> keep_if_small(corpus::Finding finding, std::vector<Member>& members);

  corpus::Path root_;
  corpus::Ledger& ledger_;
  std::set<std::string> known_groups_;
  /// Each group has its smallest member first.
  std::map<std::string, std::vector<Member>> members_;
  std::multiset<std::string> flaky_signatures_;
};

}  // namespace emifuzz::fuzzer::triage
