#pragma once

#include <string>
#include <vector>

#include "oracles/c/reduce/interestingness.h"

namespace emifuzz::oracles::c {

/// A `Reduction` holds the smallest program so far. It moves on when the interestingness test accepts a
/// smaller one, and has the judge confirm its progress from time to time.
class Reduction {
 public:
  Reduction(const Executor& executor, const Failure& failure, const ShrinkOptions& options);

  [[nodiscard]] const Executor& executor() const { return executors_.first(); }
  [[nodiscard]] std::size_t jobs() const { return executors_.size(); }
  [[nodiscard]] const ShrinkOptions& options() const { return options_; }
  [[nodiscard]] bool should_stop() const { return options_.should_stop(); }
  [[nodiscard]] const InterestingnessTest& test() const { return test_; }
  /// Returns the smallest program that seems to fail.
  [[nodiscard]] const Project& current() const { return current_; }
  [[nodiscard]] ParsedProject parse_current() const { return executor().setup.parse_project(current_); }
  /// Returns the smallest failure that the judge has confirmed.
  [[nodiscard]] const Failure& best() const { return best_; }

  /// Tells for each text of the first source whether the program then seems to fail.
  std::vector<bool> screen(const std::vector<std::string>& texts);
  /// Moves on to a program that seems to fail. Once a checkpoint has failed it looks closer, and may say no.
  bool accept(Project project);
  /// These two move on to the project, or to the first of the texts, if it seems to fail.
  bool try_project(Project project);
  bool try_texts(const std::vector<std::string>& texts);
  /// Moves on to this program if the judge finds that it fails in the same way.
  bool confirm(const Project& project);

  /// Has the judge confirm the current program, or else falls back to the last one that it accepts.
  bool checkpoint();
  /// Makes a checkpoint if the program has lost most of its weight since the last one.
  bool checkpoint_if_due();
  void rotate_sources();
  /// Fits the test to the current program, which may have become one that can be bundled.
  void refit_test();

 private:
  std::vector<bool> screen_under_sanitizers(const std::vector<std::string>& texts);

  ExecutorPool executors_;
  const ShrinkOptions& options_;
  Failure best_;
  Project confirmed_;
  Project current_;
  InterestingnessTest test_;
  /// These programs lead from `confirmed_` to `current_`.
  std::vector<Project> unconfirmed_;
  /// These programs passed the last screen under the sanitizers.
  std::vector<Project> sanitized_;
  std::size_t failed_checkpoints_ = 0;
  std::size_t steps_to_judge_ = 0;
};

/// Returns the sum of `lang::weight_of` over the sources.
std::size_t weight_of(const Project& project);

/// Lays the sources out afresh, and shortens the names if there is only one.
Project tidied(const Setup& setup, Project project, bool renames = true);

}  // namespace emifuzz::oracles::c
