#include <array>

#include "oracles/sql/check/relations/lists.h"
#include "oracles/sql/check/settings.h"
#include "targets/sql/shell_commands.h"

namespace emifuzz::oracles::sql {
namespace {

Derived under_both_rows(const Subject& subject, const Node& /*site*/, const Step& step) {
  std::optional<SettingsPair> settings = settings_from(step.arguments);
  if (!settings || settings->follow_up.empty()) return std::nullopt;
  Experiment experiment = subject.equals(subject.sql, std::move(settings->follow_up));
  experiment.settings = std::move(settings->source);
  // Nothing tells what a setting was before.
  experiment.undo = {std::string(targets::sql::command::kOpen)};
  return experiment;
}

/// With their first variants, these give follow-ups that a planner has every means to see through.
constexpr std::array<std::string_view, 4> kTransparent = {"conjunct-order", "mirror-comparison",
                                                          "through-subquery", "arm-order"};

const Relation* transparent_at(const Subject& subject, const Node& site) {
  for (const std::string_view name : kTransparent)
    if (const Relation* relation = relation_named(name); relation->applies(subject, site)) return relation;
  return nullptr;
}

Derived in_similar_time(const Subject& subject, const Node& site, const Step& step) {
  Derived experiment = transparent_at(subject, site)->derive(subject, site, step);
  if (experiment) experiment->expect = Expectation::similar_time;
  return experiment;
}

/// Over joins, a condition can change which others the planner believes to be redundant.
bool reads_one_table(const Subject& subject, const Node& site) {
  return subject.is_plain_core(site) && ordinary_table_at(subject, site[slot::kFrom]) != nullptr;
}

Derived tighter_estimate(const Subject& subject, const Node& site, const Step& step) {
  if (step.arguments.size() != 1) return std::nullopt;
  const Node tighter = with_clause(site, slot::kWhere, m::conjoin(site[slot::kWhere], step.arguments[0]));
  return Experiment{
      Expectation::estimate_at_most, {"EXPLAIN " + subject.sql}, {"EXPLAIN " + subject.with(site, tighter)}};
}

}  // namespace

std::vector<Relation> opt_ins() {
  return {
      {.info = {kConfigurationRelation, kReplace,
                "two rows of the covering array that the model pairs give the same results",
                "--strength is given", /*is_opt_in=*/true},
       .weight = 100,
       .applies = is_whole_query,
       .invent =
           [](const Subject& subject, const Node&, m::Generator&) {
             return std::vector(subject.configuration.begin(), subject.configuration.end());
           },
       .derive = under_both_rows,
       .shares_preparation = true,
       .understanding = Understanding::text},
      {.info = {kBaselineRelation, kReplace, "another release gives the same result on the same data",
                "--baseline is given", /*is_opt_in=*/true},
       .weight = 100,
       .applies = is_whole_query,
       .derive = [](const Subject& subject, const Node&, const Step&) -> Derived {
         return Experiment{Expectation::same_on_baseline, {subject.sql}, {subject.sql}};
       },
       .understanding = Understanding::text},
      {.info = {kSlowdownRelation, kReplace,
                "exchanging operands or arms, or reading a table through SELECT *, changes the time less "
                "than tenfold",
                "the slow side takes 1 ms or more", /*is_opt_in=*/true},
       .weight = 10,
       .applies = [](const Subject& subject,
                     const Node& site) { return transparent_at(subject, site) != nullptr; },
       .derive = in_similar_time,
       .understanding = Understanding::types},
      {.info = {"tighter-estimate", kInclude,
                "one more condition in WHERE does not raise the estimate of rows",
                "one table; no DISTINCT, aggregate, window or LIMIT", /*is_opt_in=*/true},
       .weight = 10,
       .applies = reads_one_table,
       .invent = one_predicate<1>,
       .derive = tighter_estimate,
       .needs = {Capability::row_estimates}},
  };
}

}  // namespace emifuzz::oracles::sql
