#pragma once

#include <deque>
#include <set>
#include <string>
#include <string_view>

#include "fuzzer/guidance/pool.h"

namespace emifuzz::fuzzer::guidance {

/// Decides which of a worker's cases join the corpus. It reads the pool that the worker was forked with, and
/// stores only what has come since. A case stays here until libFuzzer takes it, so its text is never held
/// twice.
struct WorkerCorpus {
  struct Entry {
    std::string text;
    corpus::Features new_features;
  };

  const Pool& pool;
  std::deque<Entry> entries;
  FeatureSet added_features;
  std::set<std::string> added_names;

  [[nodiscard]] bool covers(std::uint32_t feature) const {
    return pool.covered().contains(feature) || added_features.contains(feature);
  }
  [[nodiscard]] bool has_seen(const std::string& name) const {
    return pool.entries().contains(name) || added_names.contains(name);
  }

  /// Adds the case if it has a new feature, and says whether it did.
  bool add(std::string_view text, const corpus::Features& features);
  /// Adds the cases of at most `max_bytes` that other workers have stored.
  void import(std::size_t max_bytes);
};

}  // namespace emifuzz::fuzzer::guidance
