#include "oracles/sql/check/judge.h"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <set>

#include <fmt/format.h>

#include "mutators/sql/syntax/printer.h"
#include "oracles/sql/expect/premises.h"

namespace emifuzz::oracles::sql {
namespace {

Evidence inconclusive(std::string_view reason) {
  return {{.outcome = Outcome::inconclusive, .reason = std::string(reason)}};
}

/// An engine may print a view with another meaning than it has, as PostgreSQL 16.0 does where a result's
/// alias hides a column from ORDER BY. Follow-ups and premises rest on that text, so a mismatch counts only
/// if it stays once the text defines the view.
bool needs_misprinted_view(const Node& query, Script script, Database& database) {
  if (database.language().schema_query.empty()) return false;
  const m::Analysis analysis(query, database.catalog());
  std::set<std::string> redefinitions;
  for (const m::Table* table : analysis.footprint().reads)
    if (table->definition.is(Kind::create_view) && !table->schema.empty() &&
        database.catalog().find(table->name) == table)
      redefinitions.insert(
          m::spell(table->definition, database.syntax()).insert(std::strlen("CREATE"), " OR REPLACE"));
  if (redefinitions.empty()) return false;
  std::ranges::copy(redefinitions, std::back_inserter(script.sections.front().commands));
  return run_script(script, database).outcome == Outcome::holds;
}

}  // namespace

Script script_of(const Experiment& experiment, const std::string& relation,
                 const std::vector<std::string>& set_up) {
  using Role = Script::Role;
  return {experiment.expect,
          relation,
          {{Role::set_up, concatenate({set_up, experiment.settings})},
           {Role::source, experiment.source},
           {Role::set_up, experiment.preparation},
           {Role::follow_up, experiment.follow_up}},
          {},
          experiment.tolerance};
}

PreparedResults run_sources(const Experiment& model, std::span<const std::string> queries,
                            Database& database) {
  return database.run_and_restore(
      model.settings, queries, std::span(model.undo).first(model.settings.empty() ? 0 : model.undo.size()));
}

PreparedResults run_follow_ups(const Experiment& model, std::span<const std::string> queries,
                               Database& database) {
  return database.run_and_restore(concatenate({model.settings, model.preparation}), queries, model.undo);
}

Observation run_in_place(const Experiment& experiment, Database& database) {
  if (experiment.expect == Expectation::similar_time)
    return observe_time(experiment.source, experiment.follow_up, database);
  if (experiment.expect == Expectation::same_on_baseline)
    return observe_releases(experiment.source, experiment.follow_up, database);
  const PreparedResults source = run_sources(experiment, experiment.source, database);
  const PreparedResults follow_up = run_follow_ups(experiment, experiment.follow_up, database);
  return observe(experiment.expect, pointers_to(source.of_queries), follow_up.of_preparation,
                 pointers_to(follow_up.of_queries), experiment.tolerance);
}

std::variant<Experiment, std::string_view> derive_on(const Node& query, const Step& step, Database& database,
                                                     const m::Dialect& dialect, std::string_view written) {
  const std::string sql = m::spell(query, database.syntax());
  const m::Analysis analysis(query, database.catalog());
  if (const m::Hazard hazard = dialect.hazard_in(analysis); !hazard.empty() && step.relation != kRuns)
    return hazard.reason;
  const auto ask = [&](const std::string& question) {
    Result answer = query_unoptimized(question, database);
    return answer.ok() ? std::optional(std::move(answer.rows)) : std::nullopt;
  };
  const Subject subject{query, sql, analysis, database.catalog(), dialect, ask, {}, nullptr, written};
  std::optional<Experiment> experiment = derive(subject, step);
  if (!experiment) return "the relation does not apply";
  return relation_named(step.relation)->as_written(subject, std::move(*experiment));
}

Evidence judge(const Node& query, const Step& step, Database& database, const m::Dialect& dialect,
               std::string_view written) {
  auto derived = derive_on(query, step, database, dialect, written);
  auto* experiment = std::get_if<Experiment>(&derived);
  if (experiment == nullptr) return inconclusive(std::get<std::string_view>(derived));

  Evidence evidence{run_in_place(*experiment, database), std::move(*experiment)};
  if (!evidence.seen.failed()) return evidence;
  if (is_tampered_with(database)) return inconclusive(kTampered);
  const Experiment& sides = evidence.experiment;
  if (evidence.seen.kind == FailureKind::wrong_result) {
    if (const auto unmet = unmet_premise(with_text(sides, written, m::spell(query, database.syntax())),
                                         database, dialect.function_catalog());
        !unmet.empty())
      return inconclusive(unmet.reason);
  }
  const FailureKind kind = evidence.seen.kind;
  evidence.script = script_of(sides, step.relation, database.set_up());
  if (kind == FailureKind::hang) {
    // One call of a function may rightly take minutes on a value of megabytes.
    Database frugal = database.scratch();
    frugal.limit_values(1 << 15);
    evidence.seen = run_script(evidence.script, frugal);
  } else {
    evidence.seen = run_script(evidence.script, database);
  }
  if (evidence.seen.outcome == Outcome::inconclusive) return evidence;
  if (!evidence.seen.failed() || evidence.seen.kind != kind) return inconclusive(kOnlyAfterOthers);
  if (kind == FailureKind::wrong_result && needs_misprinted_view(query, evidence.script, database))
    return inconclusive("the engine prints a view with another meaning than it has");
  return evidence;
}

std::string without_particulars(std::string_view message) {
  // What follows a quote or a bracket is the engine's view of the case.
  std::string general;
  for (const char letter : message.substr(0, message.find_first_of("\"[({"))) {
    const bool is_digit = std::isdigit(static_cast<unsigned char>(letter)) != 0;
    if (!is_digit || !general.ends_with('N')) general += is_digit ? 'N' : letter;
  }
  general.erase(general.find_last_not_of(" :") + 1);
  return general;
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
    // A relation shows that one side is wrong, and not which, so neither side's rows are called expected.
    failure.expected = fmt::format("the follow-up returns {}", describe(script.expect));
    const bool is_of_releases = script.expect == Expectation::same_on_baseline;
    failure.actual =
        fmt::format("{}: {}; {}: {}", is_of_releases ? "this release" : "source", describe(seen.source),
                    is_of_releases ? "baseline" : "follow-up", describe(seen.follow_up));
  }
  return failure;
}

Failure failure_from(const Evidence& evidence, const Database& database, const Node& query, const Step& step,
                     std::string_view written) {
  Failure failure = failure_from(evidence.script, evidence.seen);
  failure.source.clear();
  for (const std::string& statement : database.set_up()) failure.source.append(statement).append(";\n");
  failure.source.append(written.empty() ? m::print(query, database.syntax()) : written).append(";\n");
  failure.steps = {to_text(step)};
  return failure;
}

}  // namespace emifuzz::oracles::sql
