#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace emifuzz::oracles {

/// Checks the SQLite that this program is linked with, under the relations of a campaign. It serves a fuzzing
/// engine that brings its own coverage, isolation and triage, and needs no library but fmt.
class LinkedSqlite {
 public:
  LinkedSqlite();
  ~LinkedSqlite();

  /// Makes the next case from one of the corpus, and perhaps from a second.
  [[nodiscard]] std::string mutate(std::string_view text, std::string_view other, std::uint64_t seed) const;
  /// Returns the reproducer of a failure, if there is one. The same text gives the same result.
  std::optional<std::string> check(std::string_view text);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace emifuzz::oracles
