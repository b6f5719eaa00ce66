#include "oracles/own/sql_runner.h"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "mutators/sql/syntax/printer.h"
#include "oracles/sql/check/judge.h"
#include "oracles/sql/reduce/set_up.h"

namespace emifuzz::oracles::own {
namespace {

namespace config = mutators::config;
namespace m = mutators::sql;

constexpr std::size_t kMostColumnValues = 10'000;

sql::Experiment experiment_of(const Comparison& comparison, const m::Syntax& syntax) {
  const auto literal_of = [&](const config::Value& value) {
    if (value.is_string) return sql::literal_of(value.text, syntax);
    // After a minus sign, another would begin a comment.
    return value.text.starts_with('-') ? "(" + value.text + ")" : value.text;
  };
  const auto add = [&](const Spec::Words& words, std::vector<std::string>& statements) {
    const std::string script = config::substitute(words.front(), comparison.instance.values, literal_of);
    std::ranges::move(sql::statements_in(script, syntax), std::back_inserter(statements));
  };
  const Spec::Relation& relation = comparison.relation();
  sql::Experiment experiment{.expect = comparison.expect, .tolerance = relation.tolerance};
  for (const Spec::Words& step : relation.source.before) add(step, experiment.settings);
  for (const Spec::Side& side : comparison.follow_ups)
    for (const Spec::Words& step : side.before) add(step, experiment.preparation);
  for (int count = 0; count < relation.repeat; ++count) {
    add(relation.source.run, experiment.source);
    for (const Spec::Side& side : comparison.follow_ups) add(side.run, experiment.follow_up);
  }
  return experiment;
}

class SqlRunner final : public Runner {
 public:
  SqlRunner(const sql::EngineTraits& traits, targets::sql::Engine& engine,
            const std::vector<std::string>& user_data)
      : user_data_(user_data), database_(engine, sql::kPatientLimits, traits) {}

  [[nodiscard]] std::string_view name() const override { return database_.language().name; }

  config::Columns prepare(const Spec& spec) override {
    for (const Spec::Relation& relation : spec.relations) {
      const auto is_sql = [&](const Spec::Side& side) {
        return side.is_sql && side.input.empty() &&
               !sql::statements_in(side.run.front(), database_.syntax()).empty();
      };
      if (!is_sql(relation.source) || !std::ranges::all_of(relation.follow_ups, is_sql))
        throw std::invalid_argument(fmt::format(
            "{}: each side of '{}' must be SQL in a string, without 'input'", relation.line, relation.name));
    }
    build(spec);
    config::Columns columns;
    for (const Spec::Variable& variable : spec.variables)
      if (!variable.column.empty()) columns[variable.column] = values_of(variable);
    return columns;
  }

  ComparisonResult compare(const Comparison& comparison) override {
    const sql::Experiment experiment = experiment_of(comparison, database_.syntax());
    if (comparison.earlier != nullptr)
      return compare_on(set_up_of(*comparison.earlier, experiment.settings.size()), experiment, comparison);
    if (comparison.spec.set_up != built_from_) build(comparison.spec);
    const sql::Observation seen = sql::run_in_place(experiment, database_);
    if (seen.failed()) return compare_on(database_.set_up(), experiment, comparison);
    if (seen.outcome == Outcome::holds) return {.rows = seen.source.size()};
    return explain(experiment, seen.reason);
  }

 private:
  void build(const Spec& spec) {
    database_.replace_set_up(user_data_);
    built_from_.reset();
    for (const std::string& statement : sql::statements_in(spec.set_up, database_.syntax())) {
      const sql::Result result = database_.extend(statement);
      if (result.ok()) continue;
      const std::size_t place = spec.text.find(statement.substr(0, statement.find('\n')));
      const std::string_view before =
          std::string_view(spec.text).substr(0, place == std::string::npos ? 0 : place);
      throw std::invalid_argument(
          fmt::format("{}: the set-up fails: {}", 1 + std::ranges::count(before, '\n'), result.message));
    }
    built_from_ = spec.set_up;
  }

  std::vector<config::Value> values_of(const Spec::Variable& variable) {
    const std::size_t dot = variable.column.find('.');
    const std::string table = m::quote_name(variable.column.substr(0, dot), database_.syntax());
    // The column is qualified, since an unknown name in quotes would be taken for a string.
    const std::string column =
        table + "." + m::quote_name(variable.column.substr(dot + 1), database_.syntax());
    const sql::Result result = database_.query(
        fmt::format("SELECT DISTINCT {0} FROM {1} WHERE {0} IS NOT NULL ORDER BY 1", column, table));
    if (result.rows.empty())
      throw std::invalid_argument(fmt::format(
          "{}: {}", variable.line, result.ok() ? variable.column + " has no values" : result.message));
    std::vector<config::Value> values;
    const std::size_t count = std::min(result.rows.size(), kMostColumnValues);
    for (std::size_t index = 0; index < count; ++index) {
      const sql::Value& value =
          result.rows[index * (result.rows.size() - 1) / std::max<std::size_t>(count - 1, 1)].front();
      const auto* text = std::get_if<std::string>(&value);
      values.push_back({text != nullptr ? *text : sql::literal_of(value), text != nullptr});
    }
    return values;
  }

  /// The engine's own words tell a user most.
  ComparisonResult explain(const sql::Experiment& experiment, const std::string& reason) {
    const std::vector<std::string> sides = sql::concatenate({experiment.source, experiment.follow_up});
    const sql::PreparedResults seen = sql::run_follow_ups(experiment, sides, database_);
    for (const auto* results : {&seen.of_preparation, &seen.of_queries})
      for (const sql::Result& result : *results)
        if (result.status == sql::Status::rejected)
          return {Outcome::inconclusive, result.message, /*is_mistake=*/true};
    return {Outcome::inconclusive, reason};
  }

  [[nodiscard]] sql::SetUp set_up_of(const Failure& failure, std::size_t settings) const {
    sql::SetUp set_up = sql::parse_script(m::split(failure.repro, database_.syntax())).value().first_set_up();
    set_up.resize(set_up.size() - std::min(settings, set_up.size()));
    return set_up;
  }

  /// Runs the experiment as a script on a new database, with as little of the data as shows a failure.
  ComparisonResult compare_on(sql::SetUp set_up, const sql::Experiment& experiment,
                              const Comparison& comparison) {
    sql::Database database = database_.scratch();
    const auto script_on = [&](const sql::SetUp& data) {
      return sql::script_of(experiment, comparison.relation().name, data);
    };
    sql::Observation seen = sql::run_script(script_on(set_up), database);
    if (!seen.failed())
      return {Outcome::inconclusive,
              seen.outcome == Outcome::holds ? std::string(sql::kOnlyAfterOthers) : seen.reason};
    // With fewer rows, a statistical test would be at its very edge.
    const bool reduces = experiment.expect != sql::Expectation::same_distribution &&
                         seen.kind != FailureKind::hang &&
                         (comparison.earlier != nullptr || sql::is_large(set_up));
    if (reduces) {
      set_up = sql::reduce_set_up(std::move(set_up), database.syntax(), [&](const sql::SetUp& fewer) {
        sql::Observation again = sql::run_script(script_on(fewer), database);
        // Most relations would break on a table that has lost all its rows, and for good reason.
        const bool is_same =
            again.failed() && again.kind == seen.kind && again.source.empty() == seen.source.empty();
        if (is_same) seen = std::move(again);
        return is_same;
      });
    }
    return {.outcome = seen.outcome, .failure = sql::failure_from(script_on(set_up), seen)};
  }

  const std::vector<std::string>& user_data_;
  sql::Database database_;
  /// This is the text of the spec's set-up from which `database_` was built.
  std::optional<std::string> built_from_;
};

}  // namespace

std::unique_ptr<Runner> sql_runner(const sql::EngineTraits& traits, targets::sql::Engine& engine,
                                   const std::vector<std::string>& user_data) {
  return std::make_unique<SqlRunner>(traits, engine, user_data);
}

}  // namespace emifuzz::oracles::own
