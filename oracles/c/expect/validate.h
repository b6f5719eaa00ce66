#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "oracles/c/expect/profile.h"

namespace emifuzz::oracles::c {

/// A `ReferenceResult` holds what the reference says of a whole program.
struct ReferenceResult {
  /// If there is a refusal, the rest is unset.
  std::optional<Refusal> refusal;
  Behaviour behaviour;
  /// There is one status for each run that exited, and one profile for each source.
  std::vector<int> exit_statuses;
  std::vector<Profile> profiles;
  /// This is ample time for a correct build to run.
  double run_seconds = 0;
  /// This is false if MSan could not be used, or was waived.
  bool was_checked_for_unset_values = true;
  /// The program looked for these relative paths, and did not find them.
  Words missing_files;
};

enum class TimeLimit : std::uint8_t {
  /// A program must end within a few seconds even under the sanitizers.
  sanitized,
  /// A program must end within a few seconds once it is optimised.
  optimised,
};

/// Runs a program under UBSan, ASan and MSan. It refuses only what does not build, what they report, what
/// does not end and what varies between runs. Throws `std::runtime_error` if the reference itself gives out.
std::shared_ptr<const ReferenceResult> validate(const Executor& executor, const ParsedProject& parsed,
                                                TimeLimit limit = TimeLimit::optimised);

/// Refuses a program that misses a file which lies in the current folder or beside `path`, as it would only
/// be tested on how it fails.
std::optional<Refusal> find_forgotten_data(const std::string& path, const ReferenceResult& reference);

/// Tells the user how much of the program ran, how it ended, and what the sanitizers could not see.
void add_reference_notes(const ParsedProject& parsed, const ReferenceResult& reference, Report& report);

}  // namespace emifuzz::oracles::c
