#include "oracles/sql/check/judge.h"

#include <fmt/core.h>

#include "mutators/sql/syntax/printer.h"
#include "oracles/sql/diagnose/messages.h"
#include "oracles/sql/expect/premises.h"
#include "oracles/sql/expect/tampering.h"

namespace emifuzz::oracles::sql {
namespace {

Ruling inconclusive(std::string_view reason) {
  return {{.outcome = Outcome::inconclusive, .reason = std::string(reason)}};
}

std::vector<const Result*> pointers_to(const std::vector<Result>& results) {
  std::vector<const Result*> pointers;
  for (const Result& result : results) pointers.push_back(&result);
  return pointers;
}

}  // namespace

Script script_of(const Experiment& experiment, const std::string& relation,
                 const std::vector<std::string>& set_up) {
  using Role = Script::Role;
  std::vector<std::string> first = set_up;
  first.insert(first.end(), experiment.settings.begin(), experiment.settings.end());
  return {experiment.expect,
          relation,
          {{Role::set_up, std::move(first)},
           {Role::source, experiment.source},
           {Role::set_up, experiment.preparation},
           {Role::follow_up, experiment.follow_up}},
          {},
          experiment.tolerance};
}

Database::Excursion run_sources(const Experiment& model, std::span<const std::string> queries,
                                Database& database) {
  return database.excursion(model.settings, queries,
                            std::span(model.undo).first(model.settings.empty() ? 0 : model.undo.size()));
}

Database::Excursion run_follow_ups(const Experiment& model, std::span<const std::string> queries,
                                   Database& database) {
  std::vector<std::string> preparation = model.settings;
  preparation.insert(preparation.end(), model.preparation.begin(), model.preparation.end());
  return database.excursion(preparation, queries, model.undo);
}

Observation run_in_place(const Experiment& experiment, Database& database) {
  if (experiment.expect == Expectation::similar_time)
    return observe_time(experiment.source, experiment.follow_up, database);
  const Database::Excursion source = run_sources(experiment, experiment.source, database);
  const Database::Excursion follow_up = run_follow_ups(experiment, experiment.follow_up, database);
  return observe(experiment.expect, pointers_to(source.of_queries), follow_up.of_preparation,
                 pointers_to(follow_up.of_queries), experiment.tolerance);
}

Ruling judge(const Node& query, const Step& step, Database& database, const m::Dialect& dialect) {
  const std::string sql = m::print(query);
  const m::Analysis analysis(query, database.catalog());
  if (const auto hazard = analysis.footprint().hazard; !hazard.empty() && step.relation != kRuns)
    return inconclusive(hazard);
  const auto ask = [&](const std::string& question) {
    Result answer = ask_plainly(question, database);
    return answer.ok() ? std::optional(std::move(answer.rows)) : std::nullopt;
  };
  std::optional<Experiment> experiment =
      derive({query, sql, analysis, database.catalog(), dialect, ask}, step);
  if (!experiment) return inconclusive("the relation does not apply");

  Ruling ruling{run_in_place(*experiment, database), std::move(*experiment)};
  if (!ruling.seen.failed()) return ruling;
  if (is_tampered_with(database)) return inconclusive("the script may break what the engine takes on trust");
  const Experiment& sides = ruling.experiment;
  if (ruling.seen.kind == FailureKind::wrong_result) {
    if (const auto unmet = unmet_premise(sides, database); !unmet.empty()) return inconclusive(unmet);
  }
  const FailureKind kind = ruling.seen.kind;
  ruling.script = script_of(sides, step.relation, database.set_up());
  if (kind == FailureKind::hang) {
    // One call of a function may rightly take minutes on a value of megabytes.
    Database frugal = database.with_short_values();
    ruling.seen = run_script(ruling.script, frugal);
  } else {
    ruling.seen = run_script(ruling.script, database);
  }
  if (ruling.seen.outcome == Outcome::inconclusive) return ruling;
  if (!ruling.seen.failed() || ruling.seen.kind != kind) return inconclusive(kOnlyAfterOthers);
  return ruling;
}

Failure failure_from(const Script& script, const Observation& seen) {
  Failure failure{
      .kind = seen.kind,
      .relation = script.relation.empty() ? std::string(name_of(script.expect)) : script.relation};
  failure.repro = print(script, &seen);
  failure.source = failure.repro;
  if (seen.kind == FailureKind::slowdown) {
    failure.expected = "times that differ less than tenfold";
    failure.actual = seen.reason;
  } else if (!seen.reason.empty()) {
    failure.expected = "no crash, hang or internal error";
    failure.actual = seen.reason;
    failure.signature =
        seen.kind == FailureKind::internal_error ? without_particulars(seen.reason) : seen.reason;
  } else if (script.relation == kIntegrity) {
    failure.kind = FailureKind::corruption;
    failure.expected = describe(seen.follow_up);
    failure.actual = describe(seen.source);
  } else {
    failure.expected = fmt::format("{}, which returned {}", describe(script.expect), describe(seen.source));
    failure.actual = describe(seen.follow_up);
  }
  return failure;
}

Failure failure_from(const Ruling& ruling, const std::vector<std::string>& set_up, const Node& query,
                     const Step& step) {
  Failure failure = failure_from(ruling.script, ruling.seen);
  failure.source.clear();
  for (const std::string& statement : set_up) failure.source.append(statement).append(";\n");
  failure.source.append(m::print(query)).append(";\n");
  failure.steps = {to_text(step)};
  return failure;
}

}  // namespace emifuzz::oracles::sql
