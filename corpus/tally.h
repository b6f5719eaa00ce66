#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace emifuzz::corpus {

using Counts = std::map<std::string, std::uint64_t>;

std::uint64_t sum(const Counts& counts);

struct RelationTally {
  std::uint64_t held = 0;
  std::uint64_t violated = 0;
  std::uint64_t crashed = 0;
  /// The inconclusive checks are counted by reason.
  Counts inconclusive;

  [[nodiscard]] std::uint64_t checks() const { return held + violated; }
  RelationTally& operator+=(const RelationTally& other);
  bool operator==(const RelationTally&) const = default;
};

/// What was spent on one kind of case, and what it reached.
struct KindTally {
  double cpu_seconds = 0;
  std::uint64_t compared = 0;
  std::uint64_t new_features = 0;

  KindTally& operator+=(const KindTally& other);
  bool operator==(const KindTally&) const = default;
};

/// What came of checking some cases.
struct Tally {
  std::uint64_t cases = 0;
  /// The cases on which no verdict could rest.
  std::uint64_t refused = 0;
  double target_cpu_seconds = 0;
  std::map<std::string, RelationTally> relations;
  /// Failures of emifuzz or its environment, by message.
  Counts tool_errors;
  /// The counters that the domain itself defines.
  Counts counters;
  /// The refused cases, by cause.
  Counts refusals;
  /// Only a campaign on a compiler tells kinds of case apart.
  std::map<std::string, KindTally> kinds;

  /// Adds up all relations.
  [[nodiscard]] RelationTally total() const;
  /// Messages may hold anything, so past a number of different ones they are counted together.
  void count_tool_error(const std::string& message, std::uint64_t count = 1);
  void count_refusal(const std::string& cause, std::uint64_t count);
  Tally& operator+=(const Tally& other);
  bool operator==(const Tally&) const = default;
};

}  // namespace emifuzz::corpus
