#pragma once

#include <optional>

#include "oracles/domain.h"
#include "oracles/sql/check/judge.h"
#include "oracles/sql/check/planner.h"

namespace emifuzz::oracles::sql {

/// On a user's data, a follow-up of a generated query gets this multiple of `WorkLimits::on_user_data` at
/// most.
inline constexpr std::uint64_t kFollowUpStepsOnUserData = 6;

inline constexpr std::string_view kMisprinted = "its result changes when it runs again as emifuzz prints it";

/// A query from which follow-ups are derived, and what its checks have shown so far.
struct SourceQuery {
  Node query;
  std::string sql;
  /// The case has the query on this line and in this form. A query that we derived has line 0.
  int line = 0;
  std::string_view written;
  /// This is `sql` before its parameters got values.
  std::string unbound;
  /// The file has it after an EXPLAIN, so it need not be able to run.
  bool is_explained = false;
  /// The engine has answered it with an error, which the user has asked to pass over.
  bool is_passed_over = false;
  unsigned depth = 0;
  /// Each follow-up may take this many steps.
  std::uint64_t most_steps = UINT64_MAX;
  int overlong_checks = 0;
  bool failed = false;
  bool is_decided = false;
  /// The tree gives other rows than the text. Its failures are still the engine's, but its matches say
  /// nothing of the text.
  bool differs_from_text = false;
  /// The engine refuses the tree, so that only the text can be checked.
  bool is_unprintable = false;
  std::string why_undecided = "no relation applies";
  /// `why_undecided` is about the query itself, so the error of some follow-up must not replace it.
  bool knows_why = false;
  /// These keep what stands against every experiment on this database, and against those that run `sql`.
  std::optional<m::Hazard> database_hazard;
  m::Hazard own_hazard;

  /// Returns `written` if that can run in place of `sql`, and is not the same.
  [[nodiscard]] std::string_view other_words() const {
    return written != sql && unbound == sql ? written : "";
  }
};

/// Turns what screening has seen into the verdicts and failures of a report. It has `judge` confirm each
/// mismatch.
struct Confirmer {
  Report& report;
  Database& database;
  const m::Dialect& dialect;
  Effort effort;
  bool samples_user_data;

  /// `more_set_up` holds any statements that ran between the database's set-up and the experiment.
  void conclude(SourceQuery& source, const Plan& plan, const Observation& screened,
                std::span<const std::string> more_set_up = {});
  /// Sets the two hazards of a query, if that has not been done.
  void find_hazards(SourceQuery& source);
  /// `culprit` names what an inconclusive verdict is due to.
  void add_verdict(SourceQuery& source, Verdict verdict, std::string_view culprit = "");

 private:
  /// Says why a mismatch in this experiment would not have been reported, so that a match proves nothing.
  m::Hazard why_powerless(SourceQuery& source, const Experiment& as_run);
  void add_failure(const SourceQuery& source, const Step& step, Evidence evidence, std::string_view written);
};

}  // namespace emifuzz::oracles::sql
