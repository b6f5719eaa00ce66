#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "oracles/c/executor.h"

namespace emifuzz::oracles::c {

/// Tells cheaply which of many programs probably still fail as a given one does. The judge has the last word.
class InterestingnessTest {
 public:
  InterestingnessTest(const Executor& executor, const Failure& failure, const ParsedProject& parsed);

  /// Returns the own names of a text for the first source of `project`, if it parses and has no warning or
  /// hazard that the failing program was free of.
  [[nodiscard]] std::optional<std::vector<std::string>> admit(const Project& project,
                                                              const std::string& text) const;

  /// Tells for each such text whether it seems to fail. `executor` is the calling thread's.
  [[nodiscard]] std::vector<bool> screen(const Executor& executor, const Project& project,
                                         const std::vector<std::string>& texts) const;
  /// Tells the same of a project that differs in any other way.
  [[nodiscard]] bool seems_to_fail(const Executor& executor, const Project& project) const;
  /// Returns the warnings of a kind that the failing program was free of.
  [[nodiscard]] std::vector<lang::Warning> new_warnings_in(const Program& program) const;
  /// Tells whether any source has such a warning, or does not parse.
  [[nodiscard]] bool has_new_warnings(const Project& project) const;
  /// This costs more than `seems_to_fail`, and sees invalid accesses and unset values too.
  [[nodiscard]] bool fails_under_sanitizers(const Executor& executor, const Project& project) const;

  [[nodiscard]] bool is_batched() const { return is_batched_; }

 private:
  [[nodiscard]] Behaviour run_reference(const Executor& executor, const Project& project) const;
  [[nodiscard]] bool is_usable(const Behaviour& reference) const;
  [[nodiscard]] bool is_wrong(const Behaviour& actual, const Behaviour& reference) const;
  [[nodiscard]] bool fails_alone(const Executor& executor, const Project& project,
                                 const Behaviour& reference) const;

  const Setup* setup_;
  Failure failure_;
  bool must_parse_;
  bool has_own_baseline_;
  std::set<std::string> warnings_;
  std::size_t hazards_ = 0;
  /// The failing program does this when the reference builds it.
  Behaviour original_;
  double run_seconds_ = 4;
  Ending wrong_ending_ = Ending::exited;
  bool can_bundle_ = false;
  /// The failure shows in a bundle too. Otherwise each program is compiled alone.
  bool is_batched_ = false;
};

}  // namespace emifuzz::oracles::c
