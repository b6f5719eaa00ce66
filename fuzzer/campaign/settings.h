#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "corpus/files.h"
#include "fuzzer/guidance/search.h"
#include "fuzzer/triage/known.h"
#include "oracles/system.h"

namespace emifuzz::fuzzer::campaign {

/// A shard is one of several campaigns that import each other's corpus.
struct Shard {
  corpus::Path shared_folder;
  std::uint64_t number = 0;
};

/// Holds what the user asks of one run of a campaign.
struct Settings {
  oracles::System system;
  oracles::DomainOptions domain;
  guidance::Search search;
  corpus::Path out;
  unsigned jobs = 1;
  std::uint64_t seed = 0;
  /// The run stops at the first of these limits that it reaches. They count this run alone.
  std::optional<double> wall_seconds;
  std::optional<double> cpu_seconds;
  std::optional<std::uint64_t> runs;
  /// These are the user's seeds, which come on top of the built-in ones.
  std::vector<oracles::Case> seeds;
  /// The generator may take parts of these files of the user's, which need not be cases.
  std::vector<oracles::Case> code;
  /// Nothing is generated but from `code`, and the built-in seeds are left out.
  bool only_seeds = false;
  triage::KnownBugs known;
  /// Each reduced finding is tried on this release too.
  std::optional<oracles::DomainOptions> baseline;
  std::optional<Shard> shard;

  /// To check so many files one by one would take long, so their parts come first.
  [[nodiscard]] bool has_much_code() const { return code.size() > 100; }
};

}  // namespace emifuzz::fuzzer::campaign
