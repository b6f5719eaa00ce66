#include "mutators/sql/transform/definitions.h"

#include "mutators/sql/meaning/functions.h"
#include "mutators/sql/transform/polarity.h"
#include "mutators/sql/transform/predicates.h"
#include "oracles/sql/check/relations/lists.h"

namespace emifuzz::oracles::sql {
namespace {

bool has_grouping_sets(const Subject& subject, const Node& site) {
  return subject.is_main_core(site) && site.text.empty() && !subject.at(site).windows &&
         m::contains(site[slot::kGroupBy], Kind::grouping) &&
         !m::may_return_rows(subject.query[slot::kOrderBy]);
}

Derived sets_apart(const Subject& subject, const Node& site, const Step& /*step*/) {
  Experiment experiment{Expectation::equal, {subject.sql}};
  for (Node& part : m::grouping_sets_apart(site, subject.analysis,
                                           subject.dialect.has(m::OptionalSyntax::rollup_needs_rows)))
    experiment.follow_up.push_back(subject.instead(std::move(part)));
  return experiment.follow_up.empty() ? std::nullopt : Derived(std::move(experiment));
}

bool is_filter_or_result(const Subject& subject, const Node& site) {
  return site.is_expression() && subject.at(site).scope != nullptr &&
         (m::is_filter(site, subject.analysis) || subject.at(site).parent->is(Kind::result));
}

bool is_main_window_call(const Subject& subject, const Node& site) {
  return m::is_window_call(site) && subject.at(site).parent->is(Kind::result) &&
         subject.is_main_core(*subject.analysis.enclosing(site, Kind::core));
}

Derived window_and_subquery(const Subject& subject, const Node& site, const Step& /*step*/) {
  const auto both = m::window_as_subquery(site, subject.query[slot::kBody], subject.analysis);
  if (!both) return std::nullopt;
  return Experiment{
      Expectation::equal, {subject.with(site, both->window_call)}, {subject.with(site, both->subquery)}};
}

}  // namespace

std::vector<Relation> definitions() {
  return {
      {.info = {"using-as-on", kReplace, "USING and NATURAL equal ON, over any number of tables",
                "the merged columns have one type; in SQLite, none that is read comes from the right"},
       .weight = 3,
       .applies =
           [](const Subject& subject, const Node& site) {
             return is_analysed<Kind::core>(subject, site) && site[slot::kFrom].is(Kind::join) &&
                    m::any_node(site[slot::kFrom], m::merges_columns);
           },
       .derive =
           [](const Subject& subject, const Node& site, const Step&) {
             return subject.equals_with(site, m::using_as_on(site, subject.analysis));
           }},
      {.info = {"grouping-sets", kDivide,
                "ROLLUP, CUBE and GROUPING SETS give the rows of one query for each set",
                "the keys are columns; no DISTINCT, window or LIMIT"},
       .weight = 12,
       .applies = has_grouping_sets,
       .derive = sets_apart,
       .needs = {Capability::grouping_sets}},
      {.info = {"collation-as-function", kReplace,
                "texts compare under NOCASE or NOACCENT as they do under lower or strip_accents",
                "they have no other collation"},
       .weight = 6,
       .applies = is_filter_or_result,
       .derive =
           [](const Subject& subject, const Node& site, const Step&) {
             return subject.equals_with(site, m::collation_as_folding(site, subject.analysis));
           },
       .needs = {Capability::folding_collations}},
      {.info = {"huge-frame", kReplace, "an offset of a frame that no partition reaches equals UNBOUNDED",
                "the frame counts rows or groups"},
       .weight = 12,
       .variants = 2,
       .applies = [](const Subject&, const Node& site) { return site.is(Kind::frame); },
       .derive =
           [](const Subject& subject, const Node& site, const Step& step) {
             return subject.equals_with(site, m::with_other_far_bound(site, step.variant));
           }},
      {.info = {"function-as-case", kReplace,
                "greatest, least, coalesce and nullif equal the CASE that defines them",
                "two arguments of one sort, or of one enum"},
       .weight = 4,
       .applies = is_analysed<Kind::call>,
       .derive =
           [](const Subject& subject, const Node& site, const Step&) {
             return subject.equals_with(site, m::call_as_case(site, subject.analysis));
           },
       .needs = {Capability::standard_functions}},
      {.info = {"quantifier-as-exists", kReplace,
                "IN, ANY and ALL are decided by one row of their subquery, or else NULL if a comparison is",
                "both sides have one sort; no aggregate or window stands on the left"},
       .weight = 10,
       .applies = is_analysed<Kind::in_query>,
       .derive =
           [](const Subject& subject, const Node& site, const Step&) {
             return subject.is_free("quantified")
                        ? subject.equals_with(site, m::quantifier_as_exists(site, subject.analysis))
                        : std::nullopt;
           },
       .needs = {Capability::standard_functions}},
      {.info = {"window-as-subquery", kReplace,
                "a rank, or an aggregate over a partition, equals a correlated subquery",
                "one table; no GROUP BY or LIMIT; a rank has one key"},
       .weight = 6,
       .applies = is_main_window_call,
       .derive = window_and_subquery,
       .needs = {Capability::standard_functions}},
  };
}

}  // namespace emifuzz::oracles::sql
