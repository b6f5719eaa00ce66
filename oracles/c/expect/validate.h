#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "mutators/c/probes.h"
#include "oracles/c/workbench.h"

namespace emifuzz::oracles::c {

/// What the reference says of a whole program.
struct ReferenceResult {
  /// If there is one, the rest is unset.
  std::optional<Refusal> refusal;
  Behaviour behaviour;
  /// By run.
  std::vector<int> exit_statuses;
  /// By source.
  std::vector<lang::Profile> profiles;
  /// Ample for a correct build of it to run.
  double run_seconds = 0;
  /// False if MSan could not be used, or was waived.
  bool was_checked_for_unset_values = true;
};

enum class Patience : std::uint8_t {
  /// A program must end within a few seconds even under the sanitizers.
  short_runs,
  /// It must end within a few seconds once it is optimised.
  long_runs,
};

/// Runs a program under UBSan, ASan and MSan. It refuses only what does not build, what they report, what
/// does not end and what varies between runs. Throws `std::runtime_error` if the reference itself gives out.
std::shared_ptr<const ReferenceResult> validate(const Workbench& bench, const ParsedProject& parsed,
                                                Patience patience = Patience::long_runs);

/// By source, of one quick run that vouches for nothing. They are empty if the program does not run.
std::vector<lang::Profile> take_profiles(const Workbench& bench, const ParsedProject& parsed,
                                         lang::ProbeDepth depth);

/// The profile of the first source when the compiler under test builds it. It is empty unless that build
/// behaves as the reference does.
lang::Profile take_own_profile(const Workbench& bench, const ParsedProject& parsed, const Words& flags,
                               const ReferenceResult& reference);

}  // namespace emifuzz::oracles::c
