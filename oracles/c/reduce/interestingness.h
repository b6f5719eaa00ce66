#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "oracles/c/workbench.h"

namespace emifuzz::oracles::c {

/// Tells cheaply which of many programs probably still fail as a given one does. The judge has the last word.
class InterestingnessTest {
 public:
  /// `parsed` is a program that shows the failure.
  InterestingnessTest(const Workbench& bench, const Failure& failure, const ParsedProject& parsed);

  /// Whether a text for the first source of `project` parses, and has no warning or hazard that the failing
  /// program was free of. It gives the text's own names.
  [[nodiscard]] std::optional<std::vector<std::string>> admit(const Project& project,
                                                              const std::string& text) const;

  /// For each such text, whether it seems to fail. `bench` is the calling thread's.
  [[nodiscard]] std::vector<bool> screen(const Workbench& bench, const Project& project,
                                         const std::vector<std::string>& texts) const;
  /// The same for a project that differs in any other way.
  [[nodiscard]] bool seems_to_fail(const Workbench& bench, const Project& project) const;
  /// Those of a kind that the failing program was free of.
  [[nodiscard]] std::vector<lang::Warning> new_warnings_in(const lang::Program& program) const;
  /// Whether any of its sources has such a warning, or does not parse.
  [[nodiscard]] bool has_new_warnings(const Project& project) const;
  /// Is dearer than `seems_to_fail`, and sees invalid accesses and unset values too.
  [[nodiscard]] bool fails_under_sanitizers(const Workbench& bench, const Project& project) const;

  /// If not, each program is compiled alone.
  [[nodiscard]] bool is_batched() const { return is_batched_; }

 private:
  [[nodiscard]] Behaviour run_reference(const Workbench& bench, const Project& project) const;
  [[nodiscard]] bool is_usable(const Behaviour& reference) const;
  [[nodiscard]] bool is_wrong(const Behaviour& actual, const Behaviour& reference) const;
  [[nodiscard]] bool fails_alone(const Workbench& bench, const Project& project,
                                 const Behaviour& reference) const;
  [[nodiscard]] std::vector<bool> screen_admitted(const Workbench& bench, const Project& project,
                                                  const std::vector<std::string>& texts,
                                                  const std::vector<std::string>& names) const;

  const Setup* setup_;
  Failure failure_;
  bool must_parse_;
  bool has_own_baseline_;
  std::set<std::string> warnings_;
  std::size_t hazards_ = 0;
  /// What the reference makes of the failing program.
  Behaviour original_;
  double run_seconds_ = 4;
  /// How the wrong build of the failing program ends.
  targets::process::Ending wrong_ending_ = targets::process::Ending::exited;
  bool can_bundle_ = false;
  /// The failure shows in a bundle too.
  bool is_batched_ = false;
};

}  // namespace emifuzz::oracles::c
