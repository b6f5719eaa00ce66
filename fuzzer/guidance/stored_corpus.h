#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_set>

#include "corpus/case_store.h"

namespace emifuzz::fuzzer::guidance {

using FeatureSet = std::unordered_set<std::uint32_t>;

/// A campaign's stored corpus. It takes only cases that bring a new feature, and keeps no more than cover
/// them all.
class StoredCorpus {
 public:
  struct Entry {
    std::size_t bytes = 0;
    corpus::Features features;
  };

  /// Features that came from another `coverage` count as unknown.
  StoredCorpus(const corpus::Path& root, std::string_view coverage);

  /// Returns what such a stored corpus would cover. It changes nothing, so the campaign may be running.
  static FeatureSet covered_in(const corpus::Path& root, std::string_view coverage);

  /// Stores the case if it has a new feature, and says whether it did.
  bool offer(std::string_view text, const corpus::Features& features);
  /// Offers the cases of another campaign on the same target, but for those in `seen`, and adds them to that.
  void import(const corpus::Path& root, std::set<std::string>& seen);
  /// Removes the cases whose features all occur in others, the longest first.
  void minimise();

  /// Returns the cases by their names in the store. Those whose features are not known are left out.
  [[nodiscard]] const std::map<std::string, Entry>& entries() const { return entries_; }
  [[nodiscard]] const FeatureSet& covered() const { return covered_; }
  [[nodiscard]] const corpus::CaseStore& store() const { return store_; }
  corpus::CaseStore& store() { return store_; }

 private:
  std::string scheme_;
  corpus::CaseStore store_;
  std::map<std::string, Entry> entries_;
  FeatureSet covered_;
  std::size_t minimised_size_ = 0;
};

/// Decides which of a worker's cases join the corpus. It reads the stored corpus that the worker was forked
/// with, and stores only what has come since. A case stays here until libFuzzer takes it, so its text is
/// never held twice.
struct WorkerCorpus {
  struct Entry {
    std::string text;
    corpus::Features new_features;
  };

  const StoredCorpus& stored_corpus;
  std::deque<Entry> entries;
  FeatureSet added_features;
  std::set<std::string> added_names;

  [[nodiscard]] bool covers(std::uint32_t feature) const {
    return stored_corpus.covered().contains(feature) || added_features.contains(feature);
  }
  [[nodiscard]] bool has_seen(const std::string& name) const {
    return stored_corpus.entries().contains(name) || added_names.contains(name);
  }

  /// Adds the case if it has a new feature, and says whether it did.
  bool add(std::string_view text, const corpus::Features& features);
  /// Adds the cases of at most `max_bytes` that other workers have stored.
  void import(std::size_t max_bytes);
};

}  // namespace emifuzz::fuzzer::guidance
