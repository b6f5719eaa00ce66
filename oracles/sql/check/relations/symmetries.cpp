#include "oracles/sql/check/relations/lists.h"

namespace emifuzz::oracles::sql {
namespace {

bool is_mirrorable_join(const Subject& subject, const Node& site) {
  return site.is(Kind::join) && m::is_plain_join(site) && subject.at(site).scope != nullptr &&
         (m::is_inner_join(site) || subject.dialect.has(m::OptionalSyntax::right_join));
}

Derived mirror_join(const Subject& subject, const Node& site, const Step& /*step*/) {
  const Node& core = *subject.analysis.enclosing(site, Kind::core);
  return subject.equals_with(core, m::with_mirrored_join(core, site, subject.analysis));
}

/// Draws the terms of an index, which may then deliver the order without a sort.
std::vector<Node> leading_terms(const Subject& subject, const Node& site, m::Generator& generator) {
  const Node& body = site[slot::kBody];
  if (!subject.is_plain_core(body) || generator.random().percent(40)) return {};
  const m::Visible visible = m::Visible::of(*subject.at(body).scope, subject.catalog);
  return visible.paths.empty() ? std::vector{generator.expressions().any_column(visible)}
                               : generator.random().pick(visible.paths).terms;
}

Derived order(const Subject& subject, const Node& /*site*/, const Step& step) {
  Node ascending = totally_ordered(subject, step.arguments);
  // Some engines put NULL last in both directions.
  for (Node& term : ascending[slot::kOrderBy].kids)
    if (!subject.dialect.has(Capability::least_nulls) && term.label.empty())
      term.label = term.text == "DESC" ? "NULLS FIRST" : "NULLS LAST";
  if (step.variant == 2) return subject.equals(subject.spell(ascending));
  Node descending = ascending;
  for (Node& term : descending[slot::kOrderBy].kids) {
    term.text = term.text == "DESC" ? "" : "DESC";
    if (!term.label.empty()) term.label = term.label == "NULLS FIRST" ? "NULLS LAST" : "NULLS FIRST";
  }
  return Experiment{step.variant == 0 ? Expectation::reversed : Expectation::same_count,
                    {subject.spell(ascending)},
                    {subject.spell(descending)}};
}

}  // namespace

std::vector<Relation> symmetries() {
  return {
      {.info = {"mirror-join", kSymmetry,
                "a LEFT JOIN b equals b RIGHT JOIN a; inner and FULL joins are their own mirror",
                "no USING, table-valued function or hidden rowid"},
       .weight = 8,
       .applies = is_mirrorable_join,
       .derive = mirror_join},
      {.info = {"mirror-comparison", kSymmetry, "a < b equals b > a", "both pick the same collation"},
       .weight = 4,
       .applies = [](const Subject&, const Node& site) { return m::is_comparison(site); },
       .derive = by_rewrite<m::mirrored_comparison>},
      {.info = {"de-morgan", kSymmetry, "A AND B equals NOT (NOT A OR NOT B), and the dual",
                "the result keeps its collation"},
       .weight = 3,
       .applies = [](const Subject&, const Node& site) { return m::is_connective(site); },
       .derive = by_rewrite<m::de_morgan>},
      {.info = {"order", kSymmetry,
                "ascending and descending give the same count, and each is the reverse of the other; sorting "
                "changes no row",
                "no LIMIT; for the reverse, the order is total"},
       .weight = 8,
       .variants = 3,
       .applies = can_be_ordered,
       .invent = leading_terms,
       .derive = order},
  };
}

}  // namespace emifuzz::oracles::sql
