#pragma once

#include <string>
#include <vector>

#include "oracles/c/reduce/interestingness.h"

namespace emifuzz::oracles::c {

/// The state of one reduction. It moves on by the word of the interestingness test, and has the judge confirm
/// the way from time to time.
class Reduction {
 public:
  Reduction(const Workbench& bench, const Failure& failure, const ShrinkOptions& options);

  [[nodiscard]] const Workbench& bench() const { return benches_.first(); }
  [[nodiscard]] std::size_t jobs() const { return benches_.size(); }
  [[nodiscard]] const ShrinkOptions& options() const { return options_; }
  [[nodiscard]] const InterestingnessTest& test() const { return test_; }
  /// The smallest program that seems to fail.
  [[nodiscard]] const Project& current() const { return current_; }
  /// The smallest that is known to.
  [[nodiscard]] const Failure& best() const { return best_; }

  /// For each text of the first source, whether the program then seems to fail.
  std::vector<bool> screen(const std::vector<std::string>& texts);
  /// Moves on to a program that seems to fail. Once a checkpoint has failed it looks closer, and may say no.
  bool accept(Project project);
  /// Moves on to this program if it seems to fail.
  bool try_project(Project project);
  /// Moves on to the first of these texts with which the program seems to fail.
  bool try_texts(const std::vector<std::string>& texts);
  /// Moves on to this program if the judge finds that it fails in the same way.
  bool confirm(const Project& project);

  /// Has the judge confirm the current program, or else falls back to the last one that it accepts.
  bool checkpoint();
  /// Does that if the program has lost most of its weight since the last time.
  bool checkpoint_if_due();
  /// Makes the next source the first.
  void turn();
  /// Fits the test to the current program, which may have become one that can be bundled.
  void refit_test();

 private:
  std::vector<bool> screen_under_sanitizers(const std::vector<std::string>& texts);

  Workbenches benches_;
  const ShrinkOptions& options_;
  Failure best_;
  Project confirmed_;
  Project current_;
  InterestingnessTest test_;
  /// The programs from `confirmed_` to `current_`.
  std::vector<Project> unconfirmed_;
  /// Those that passed the last screen under the sanitizers.
  std::vector<Project> sanitized_;
  std::size_t failed_checkpoints_ = 0;
  std::size_t steps_to_judge_ = 0;
};

/// Of all its sources together, as `lang::weight_of`.
std::size_t weight_of(const Project& project);

/// With short names where it has one source, and laid out afresh.
Project tidied(const Setup& setup, Project project, bool renames = true);

}  // namespace emifuzz::oracles::c
