#include "oracles/sql/check/relations/lists.h"

namespace emifuzz::oracles::sql {
namespace {

bool has_monotone_where(const Subject& subject, const Node& site) {
  return subject.is_main_core(site) && site[slot::kWhere].present() &&
         m::polarity_of_input(site, subject.analysis) > 0;
}

std::vector<Node> second_operand(const Subject& subject, const Node& site, m::Generator& generator) {
  if (site[slot::kWhere].is(Kind::binary, "AND")) return {};
  return {predicate_at(subject, site, generator)};
}

Derived conjunction(const Subject& subject, const Node& site, const Step& step) {
  const Node& where = site[slot::kWhere];
  if (step.arguments.empty() && !where.is(Kind::binary, "AND")) return std::nullopt;
  const Node& a = step.arguments.empty() ? where[0] : where;
  const Node& b = step.arguments.empty() ? where[1] : step.arguments[0];
  const auto under = [&](const Node& condition) { return subject.with(where, condition); };
  const std::string both = under(m::conjoin(a, b));
  switch (step.variant) {
    case 0: return Experiment{Expectation::superset, {both}, {under(a)}};
    case 1: return Experiment{Expectation::superset, {both}, {under(b)}};
    case 2: return Experiment{Expectation::equal, {both}, {under(m::conjoin(b, a))}};
    default: return Experiment{Expectation::superset, {under(a)}, {under(m::binary(a, "OR", b))}};
  }
}

Derived grown_or_shrunk(const Subject& subject, const Node& site, const Node& replacement, int sign) {
  return Experiment{sign > 0 ? Expectation::superset : Expectation::subset,
                    {subject.sql},
                    {subject.with(site, replacement)}};
}

bool has_monotone_condition(const Subject& subject, const Node& site) {
  if (site.is(Kind::core))
    return site[slot::kFrom].present() && m::polarity_of_input(site, subject.analysis) != 0;
  return m::is_inner_join(site) && site[slot::kOn].present() && m::polarity(site, subject.analysis) != 0;
}

Derived tighten(const Subject& subject, const Node& site, const Step& step) {
  if (step.arguments.size() != 1) return std::nullopt;
  const std::size_t place = site.is(Kind::core) ? std::size_t{slot::kWhere} : std::size_t{slot::kOn};
  const int sign = m::polarity(site, subject.analysis);
  if (step.variant == 0 || !site[place].present()) {
    return grown_or_shrunk(subject, site,
                           with_clause(site, place, m::conjoin(site[place], step.arguments[0])), -sign);
  }
  return grown_or_shrunk(subject, site,
                         with_clause(site, place, m::binary(site[place], "OR", step.arguments[0])), sign);
}

bool is_widenable_join(const Subject& subject, const Node& site) {
  return site.is(Kind::join) && m::is_plain_join(site) && site.text != "FULL JOIN" &&
         !m::merges_columns(site) && !site[slot::kRight].is(Kind::table_call) &&
         !m::is_lateral(site[slot::kRight]) && m::polarity(site, subject.analysis) != 0;
}

Derived widen_join(const Subject& subject, const Node& site, const Step& step) {
  Node wider = site;
  wider.text = !m::is_inner_join(site) || step.variant == 2 ? "FULL JOIN"
               : step.variant == 1                          ? "RIGHT JOIN"
                                                            : "LEFT JOIN";
  if (wider.text != "LEFT JOIN" &&
      !subject.dialect.has(wider.text == "FULL JOIN" ? m::OptionalSyntax::full_join
                                                     : m::OptionalSyntax::right_join))
    return std::nullopt;
  return grown_or_shrunk(subject, site, wider, m::polarity(site, subject.analysis));
}

}  // namespace

std::vector<Relation> inclusions() {
  return {
      {.info = {"conjunction", kInclude,
                "A AND B is contained in A and in B, and equals B AND A; A is contained in A OR B",
                "no aggregate, window or LIMIT"},
       .weight = 8,
       .variants = 4,
       .applies = has_monotone_where,
       .invent = second_operand,
       .derive = conjunction},
      {.info = {"tighten", kInclude,
                "a tighter WHERE or ON gives a subset and a wider one a superset, through joins and "
                "subqueries; the reverse under NOT and EXCEPT",
                "no aggregate, window, LIMIT or padding side of an outer join lies above it"},
       .weight = 8,
       .variants = 2,
       .applies = has_monotone_condition,
       .invent = one_predicate<1>,
       .derive = tighten},
      {.info = {"widen-join", kInclude,
                "an inner join is contained in the LEFT and the RIGHT JOIN, and those in the FULL JOIN",
                "as for tighten; no USING"},
       .weight = 4,
       .variants = 3,
       .applies = is_widenable_join,
       .derive = widen_join},
  };
}

}  // namespace emifuzz::oracles::sql
