#pragma once

#include <optional>
#include <set>
#include <string>

#include "fuzzer/triage/archive.h"
#include "fuzzer/triage/backlog.h"

namespace emifuzz::fuzzer::triage {

/// Takes a campaign's findings from a worker, through pending/, to findings/ or flaky/. Whatever it has
/// accepted is on disk at every moment.
class TriageQueue {
 public:
  TriageQueue(const Overview& overview, corpus::Ledger& ledger, const KnownBugs& known);

  /// Saves a failure as pending, unless the backlog has better. Then it is only counted.
  void admit(const corpus::Finding& finding);
  [[nodiscard]] bool has_work(bool promising_only) const { return backlog_.has_work(promising_only); }
  /// Lends out the finding to reduce next. Throws `corpus::BadInput` if it has been damaged.
  std::optional<corpus::Finding> lend(bool promising_only);
  /// Takes back a finding that is still pending, in the form that it now has.
  void put_back(const corpus::Finding& finding);
  /// Takes a reduced or a flaky finding.
  Filing file(const corpus::Finding& finding);
  /// Takes a finding that was not reduced, as it has all the marks of a well-known group.
  void file_as_alike(const corpus::Finding& finding, const std::string& group);

  [[nodiscard]] const Archive& archive() const { return archive_; }
  [[nodiscard]] std::size_t groups() const { return archive_.groups().size(); }
  /// Returns how many findings have been filed since the last that began a group.
  [[nodiscard]] std::uint64_t repeats() const { return repeats_; }
  [[nodiscard]] std::size_t pending() const { return pending_ids_.size(); }
  /// Returns whether any reduction has ever come to an end here.
  [[nodiscard]] bool has_results() const { return !ledger_.groups.empty(); }

 private:
  void count_as_alike(const Backlog::Entry& entry);
  void drop_pending(const std::string& id);

  corpus::Path root_;
  corpus::Ledger& ledger_;
  Archive archive_;
  Backlog backlog_;
  std::uint64_t repeats_ = 0;
  /// These findings are waiting or lent out.
  std::set<std::string> pending_ids_;
};

}  // namespace emifuzz::fuzzer::triage
