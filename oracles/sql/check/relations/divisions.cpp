#include <algorithm>

#include "oracles/sql/check/relations/lists.h"

namespace emifuzz::oracles::sql {
namespace {

std::vector<Node> term_and_bounds(const Subject& subject, const Node& site, m::Generator& generator) {
  const m::Visible visible = m::Visible::of(*subject.at(site).scope, subject.catalog);
  const Node term = generator.expressions().operand(visible, 0);
  const m::Sort sort = generator.expressions().sort_of(term, visible);
  return {term, generator.expressions().value(sort), generator.expressions().value(sort)};
}

Derived adjacent_ranges(const Subject& subject, const Node& site, const Step& step) {
  const auto is_bound = [](const Node& node) {
    const Node& constant = node.is(Kind::cast) ? node[0] : node;
    return constant.is(Kind::literal) && !m::is_null_literal(constant);
  };
  if (step.arguments.size() != 3 || !is_bound(step.arguments[1]) || !is_bound(step.arguments[2]))
    return std::nullopt;
  const auto low = [&](std::string_view op) { return m::binary(step.arguments[0], op, step.arguments[1]); };
  const auto high = [&](std::string_view op) { return m::binary(step.arguments[0], op, step.arguments[2]); };
  const auto within = [&](Node range) {
    return subject.with(site,
                        with_clause(site, slot::kWhere, m::conjoin(site[slot::kWhere], std::move(range))));
  };
  if (step.variant == 0)
    return Experiment{Expectation::equal, {within(low("<="))}, {within(low("<")), within(low("="))}};
  if (step.variant == 1)
    return Experiment{Expectation::equal, {within(low(">="))}, {within(low("=")), within(low(">"))}};
  // Both parts keep the lower bound, so the bounds may be in either order.
  return Experiment{Expectation::equal,
                    {within(low(">="))},
                    {within(m::conjoin(low(">="), high("<"))), within(m::conjoin(low(">="), high(">=")))}};
}

bool is_splittable_table(const Subject& subject, const Node& site) {
  if (!site.is(Kind::table) || !m::is_wrappable(site, subject.analysis)) return false;
  // A UNION may lose a collation, or change a type that we do not know.
  const m::Source& source = *subject.at(site).binding.source;
  return !source.is_open && std::ranges::all_of(source.columns, [](const m::Column& column) {
    return column.type.known() && column.type.sort != m::Sort::other;
  });
}

Derived split_table(const Subject& subject, const Node& site, const Step& step) {
  if (step.arguments.size() != 1) return std::nullopt;
  const Node& test = step.arguments[0];
  const auto part = [&](Node where) { return m::core({m::make(Kind::star)}, site, std::move(where)); };
  Node halves = m::make(Kind::compound, "UNION ALL", part(test), part(m::negation(m::truth_of(test))));
  return subject.equals_with(site,
                             m::derived(m::query(std::move(halves)), subject.at(site).binding.source->name));
}

Derived pages(const Subject& subject, const Node& /*site*/, const Step& step) {
  const Node whole = totally_ordered(subject);
  const Node size = m::integer(static_cast<std::int64_t>(step.variant) + 1);
  const Node rest = with_clause(with_clause(whole, slot::kLimit, m::integer(-1)), slot::kOffset, size);
  return Experiment{Expectation::same_order,
                    {subject.spell(whole)},
                    {subject.spell(with_clause(whole, slot::kLimit, size)), subject.spell(rest)}};
}

}  // namespace

std::vector<Relation> divisions() {
  return {
      {.info = {"range-split", kDivide, "adjacent ranges add up to the whole range",
                "the bounds are not NULL; no DISTINCT, aggregate, window or LIMIT"},
       .weight = 4,
       .variants = 3,
       .applies = is_plain_core,
       .invent = term_and_bounds,
       .derive = adjacent_ranges},
      {.info = {"table-split", kDivide,
                "a table is the UNION ALL of the rows that pass a test and the rows that do not",
                "its rowid is not read"},
       .weight = 4,
       .applies = is_splittable_table,
       .invent = one_predicate<0>,
       .derive = split_table},
      {.info = {"paging", kDivide, "LIMIT n followed by OFFSET n gives the whole, in order",
                "the order is total"},
       .weight = 2,
       .variants = 2,
       .applies = can_be_ordered,
       .derive = pages},
  };
}

}  // namespace emifuzz::oracles::sql
