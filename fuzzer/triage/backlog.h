#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "corpus/campaign_state.h"

namespace emifuzz::fuzzer::triage {

/// Decides which failures wait for the reducer, and which is next. It touches no file.
///
/// A signature that was never tried comes first. One bug has many signatures, so among those it prefers the
/// signatures whose space-separated words have least often come up in earlier reductions, and that lack some
/// word which all signatures of a group share.
class Backlog {
 public:
  static constexpr std::size_t kCapacity = 200;
  /// Of those places, this many are for signatures that have been tried.
  static constexpr std::size_t kTriedCapacity = 40;
  /// One turn in this many goes to the tried signature that has waited longest, however stale it is.
  static constexpr unsigned kSamplingPeriod = 8;
  static constexpr unsigned kMaxAttempts = 4;

  struct Entry {
    std::string id;
    std::string signature;
    std::size_t bytes = 0;
    unsigned attempts = 0;
    std::string found_by;
    std::string case_kind;
  };

  /// `history` is read and kept up to date.
  explicit Backlog(std::map<std::string, corpus::SignatureRecord>& history);

  /// Returns the evicted entry, if the backlog is full. That may be `entry` itself.
  std::optional<Entry> offer(Entry entry);
  /// Adds the entry whatever the bounds, as it had a place before.
  void restore(Entry entry);
  /// Takes out the entry to reduce next. `promising_only` passes over those that look known.
  std::optional<Entry> take(bool promising_only);
  [[nodiscard]] bool has_work(bool promising_only) const;
  /// Records where a reduction of this signature landed.
  void learn(const std::string& signature, const std::string& group, bool group_is_new);

  [[nodiscard]] std::size_t size() const { return waiting_.size(); }

 private:
  struct Waiting {
    Entry entry;
    /// These are indexes into `word_reductions_`, in rising order.
    std::vector<std::size_t> words;
    /// The staleness is 0 for an untried signature, else 1 plus its reductions since its last new group.
    unsigned staleness = 0;
    /// So many reductions have ended in the groups whose common words it has.
    unsigned resemblance = 0;
  };
  /// Sums up the signatures whose reductions ended in one group.
  struct CommonWords {
    std::vector<std::size_t> words;
    unsigned reductions = 0;
  };
  using Position = std::vector<Waiting>::iterator;

  void count_reductions(const std::string& signature, const std::string& group, unsigned times);
  [[nodiscard]] unsigned resemblance_of(const std::vector<std::size_t>& words) const;
  [[nodiscard]] Waiting prepare(Entry entry) const;
  static bool is_eligible(const Waiting& waiting, bool promising_only);
  [[nodiscard]] double promise(const Waiting& waiting) const;
  Entry remove(Position position);

  std::map<std::string, corpus::SignatureRecord>& history_;
  std::vector<unsigned> word_reductions_;
  std::map<std::string, CommonWords> groups_;
  /// The entries are in the order of their arrival.
  std::vector<Waiting> waiting_;
  unsigned turns_ = 0;
};

}  // namespace emifuzz::fuzzer::triage
