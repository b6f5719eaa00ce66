#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace emifuzz::fuzzer::guidance {

/// Says which parts of a campaign's search are on. With none it is blind: coverage is only measured.
struct Search {
  /// Mutates the cases that reached new features.
  bool feedback = false;
  /// Crosses two of those cases.
  bool crossover = false;
  /// Prefers cases that are far from the recent ones.
  bool diversity = false;
  /// Shifts effort towards what finds new groups.
  bool yield = false;
  /// Generates three cases for each mutant, in place of one.
  bool fresh = false;
  /// Picks the cases to mutate uniformly, in place of libFuzzer's schedule.
  bool uniform = false;

  /// Parses "blind", or names with commas between them. Throws `corpus::BadInput`.
  static Search named(std::string_view names);
  /// Lists the names of all parts.
  static std::vector<std::string> parts();
  /// Lists the names of those that are on.
  [[nodiscard]] std::vector<std::string> names() const;
};

}  // namespace emifuzz::fuzzer::guidance
