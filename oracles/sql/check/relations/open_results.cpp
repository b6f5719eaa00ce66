#include "mutators/sql/transform/open_results.h"

#include <fmt/format.h>

#include "oracles/sql/check/relations/lists.h"

namespace emifuzz::oracles::sql {
namespace {

bool is_one_of_several_results(const Subject& subject, const Node& site) {
  const Node& body = subject.query[slot::kBody];
  return site.is(Kind::result) && body.is(Kind::core) && subject.at(site).parent == &body[slot::kResults] &&
         body[slot::kResults].kids.size() > 1;
}

/// The whole result goes through a table, or the engine would drop the other columns on both sides.
Derived fewer_columns(const Subject& subject, const Node& site, const Step& step) {
  const std::vector<Node>& results = subject.at(site).parent->kids;
  std::vector<std::size_t> kept;
  std::vector<Node> names;
  for (std::size_t place = 0; place < results.size(); ++place) {
    if ((&results[place] == &site) != (step.variant == 1)) continue;
    kept.push_back(place);
    names.push_back(m::column("", fmt::format("c{}", place)));
  }
  const std::optional<Node> narrow = m::with_columns(subject.query, kept, subject.analysis);
  if (!narrow || !subject.is_free("result")) return std::nullopt;
  return Experiment{.expect = Expectation::equal,
                    .source = {subject.spell(*narrow)},
                    .follow_up = {subject.spell(m::query(m::core(std::move(names), m::table("result"))))},
                    .preparation = materialised(subject, "result"),
                    .premise = Premise::source};
}

Derived within_unlimited(const Subject& subject, const Node& site, const Step& /*step*/) {
  Node all = with_clause(with_clause(site, slot::kLimit, {}), slot::kOffset, {});
  all.set(slot::Extra::tail, {});
  return Experiment{.expect = Expectation::superset,
                    .source = {subject.sql},
                    .follow_up = {subject.spell(all)},
                    .premise = Premise::follow_up};
}

Derived fixed_and_unoptimized(const Subject& subject, const Node& site, const Step& /*step*/) {
  const std::optional<Node> fixed = m::with_fixed_order(site, subject.analysis);
  if (!fixed) return std::nullopt;
  const std::string sql = subject.spell(*fixed);
  return Experiment{
      Expectation::equal, {sql}, {sql}, subject.language().optimizer_off, subject.language().optimizer_on};
}

}  // namespace

// These relations can decide something of a query that has several right results.
std::vector<Relation> open_results() {
  return {
      {.info = {"drop-column", kInclude, "dropping a result column changes none of the others",
                "no DISTINCT, * or function that returns rows"},
       .weight = 1,
       .variants = 2,
       .applies = is_one_of_several_results,
       .derive = fewer_columns},
      {.info = {"limit-subset", kInclude, "the rows under LIMIT are among those without it", "none"},
       .weight = 1,
       .applies =
           [](const Subject& subject, const Node& site) {
             return is_whole_query(subject, site) && site[slot::kLimit].present();
           },
       .derive = within_unlimited,
       .understanding = Understanding::text},
      {.info = {kFixedOrder, kReplace,
                "once more terms fix the order of each aggregate, window and LIMIT, switching the "
                "optimisations off changes no result",
                "as for optimizations-off"},
       .weight = 1,
       .applies = is_whole_query,
       .derive = fixed_and_unoptimized,
       .understanding = Understanding::text},
  };
}

}  // namespace emifuzz::oracles::sql
