#include "oracles/sql/check/confirmer.h"

#include <algorithm>

#include "mutators/sql/syntax/lexer.h"
#include "oracles/sql/diagnose/diagnose.h"
#include "oracles/sql/expect/premises.h"
#include "oracles/sql/reduce/set_up.h"

namespace emifuzz::oracles::sql {

void Confirmer::conclude(SourceQuery& source, const Plan& plan, const Observation& screened,
                         std::span<const std::string> more_set_up) {
  constexpr std::size_t kMostFailures = 20;
  const std::string_view relation = plan.relation->info.name;
  const bool is_cheap = effort != Effort::sample && source.most_steps < 5 * kLeastSteps;
  source.overlong_checks += static_cast<int>(screened.reason == kPastLimit && !is_cheap);
  if (screened.outcome == Outcome::holds && effort == Effort::exhaustive && source.line != 0 &&
      !source.is_decided) {
    if (const m::Hazard hazard = why_powerless(source, plan.experiment); !hazard.empty()) {
      add_verdict(source, {Outcome::inconclusive, relation, std::string(hazard.reason)}, hazard.culprit);
      source.knows_why = true;
      return;
    }
  }
  if (!screened.failed()) return add_verdict(source, {screened.outcome, relation, screened.reason});

  const SetUp before = database.set_up();
  database.replace_set_up(concatenate({before, more_set_up}));
  // The probes of the premises run without optimisations, and may take much longer than the sides.
  database.limit_queries(samples_user_data ? 10 * kMostStepsOnUserData : UINT64_MAX);
  if (Evidence evidence = judge(source.query, plan.step, database, dialect); evidence.seen.failed()) {
    add_verdict(source, {evidence.seen.outcome, relation, ""});
    source.failed = true;
    if (report.failures.size() < (samples_user_data ? 1 : kMostFailures))
      add_failure(source, plan.step, std::move(evidence));
  } else {
    const bool holds = evidence.seen.outcome == Outcome::holds;
    add_verdict(source, {Outcome::inconclusive, relation,
                         holds ? std::string(kOnlyAfterOthers) : evidence.seen.reason});
  }
  database.replace_set_up(before);
}

m::Hazard Confirmer::why_powerless(SourceQuery& source, const Experiment& experiment) {
  const auto unmet_by = [&](const Experiment& sides) {
    return unmet_premise(sides, database, Probing::optimized);
  };
  if (!source.database_hazard) {
    source.database_hazard = is_tampered_with(database) ? m::Hazard{kTampered} : unmet_by({});
    source.own_hazard = unmet_by({Expectation::runs, {source.sql}});
  }
  if (!source.database_hazard->empty()) return *source.database_hazard;
  const bool compares_rows =
      experiment.expect != Expectation::similar_time && experiment.expect != Expectation::estimate_at_most;
  if (!source.own_hazard.empty() &&
      (source.differs_from_text || (compares_rows && experiment.source == std::vector{source.sql})))
    return source.own_hazard;
  if (source.differs_from_text) return {kMisprinted, m::excerpt(source.unbound)};
  return compares_rows ? unmet_by(experiment) : m::Hazard();
}

void Confirmer::add_verdict(SourceQuery& source, Verdict verdict, std::string_view culprit) {
  if (verdict.outcome == Outcome::inconclusive && !source.knows_why)
    source.why_undecided = m::Hazard{verdict.reason, std::string(culprit)}.text();
  source.is_decided |= verdict.outcome != Outcome::inconclusive;
  report.verdicts.push_back(std::move(verdict));
}

void Confirmer::add_failure(const SourceQuery& source, const Step& step, Evidence evidence) {
  Database scratch = database.scratch();
  SetUp set_up = database.set_up();
  if (is_large(set_up) && evidence.seen.kind != FailureKind::hang) {
    set_up = reduce_set_up(std::move(set_up), database.syntax(), [&](const SetUp& fewer) {
      scratch.replace_set_up(fewer);
      Evidence again = judge(source.query, step, scratch, dialect);
      if (!again.seen.failed() || again.seen.kind != evidence.seen.kind) return false;
      evidence = std::move(again);
      return true;
    });
  }
  scratch.replace_set_up(std::move(set_up));
  Failure failure = failure_from(evidence, scratch, source.query, step);
  if (failure.signature.empty()) failure.signature = cheap_signature(evidence.script, source.query, scratch);
  if (std::ranges::count(report.failures, failure.signature, &Failure::signature) == 0)
    report.failures.push_back(std::move(failure));
}

}  // namespace emifuzz::oracles::sql
