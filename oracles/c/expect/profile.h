#pragma once

#include "mutators/c/probes.h"
#include "oracles/c/executor.h"

namespace emifuzz::oracles::c {

/// An `Instrumented` is a project with probes in it, and the means to read them.
class Instrumented {
 public:
  /// Only the first `sources` get probes.
  Instrumented(const ParsedProject& parsed, lang::ProbeDepth depth, std::size_t sources = SIZE_MAX);

  [[nodiscard]] const Project& project() const { return project_; }
  /// Makes the next runs record their probes.
  void clear(const Sandbox& sandbox) const;
  [[nodiscard]] std::vector<Profile> read(const Sandbox& sandbox) const;

 private:
  const ParsedProject& parsed_;
  Project project_;
  std::vector<lang::Probes> probes_;
};

/// A program that the reference builds must end within this time, unless it is known to be a long one.
inline constexpr double kShortSeconds = 4;

/// Profiles each source in one quick run that validates nothing. The profiles are empty if that fails.
std::vector<Profile> take_profiles(const Executor& executor, const ParsedProject& parsed,
                                   lang::ProbeDepth depth);

/// Returns the profile of the first source when the compiler under test builds it. It is empty unless that
/// build behaves as the reference does.
Profile take_own_profile(const Executor& executor, const ParsedProject& parsed, const Words& flags,
                         const ReferenceResult& reference);

}  // namespace emifuzz::oracles::c
