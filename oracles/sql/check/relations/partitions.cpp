#include <algorithm>

#include "oracles/sql/check/relations/lists.h"

namespace emifuzz::oracles::sql {
namespace {

struct Split {
  Node whole;
  std::array<Node, 3> parts;
};

/// Splits a core or a join by the step's argument or, without one, by its own clause.
std::optional<Split> split(const Node& node, std::size_t place, const Step& step) {
  const bool by_own = step.arguments.empty();
  if (by_own && !node[place].present()) return std::nullopt;
  const Node kept = by_own ? Node() : node[place];
  Split made{with_clause(node, place, kept), m::three_ways(by_own ? node[place] : step.arguments[0])};
  for (Node& part : made.parts) part = with_clause(node, place, m::conjoin(kept, std::move(part)));
  return made;
}

template <std::size_t kPlace, Expectation kExpect>
Derived parts_make_whole(const Subject& subject, const Node& site, const Step& step) {
  std::optional<Split> made = split(site, kPlace, step);
  if (!made) return std::nullopt;
  Experiment experiment{kExpect, {subject.with(site, made->whole)}};
  for (Node& part : made->parts) experiment.follow_up.push_back(subject.with(site, part));
  return experiment;
}

Node union_all(std::array<Node, 3> parts) {
  return m::make(Kind::compound, "UNION ALL",
                 m::make(Kind::compound, "UNION ALL", std::move(parts[0]), std::move(parts[1])),
                 std::move(parts[2]));
}

template <std::size_t kPlace>
std::vector<Node> another_predicate(const Subject& subject, const Node& site, m::Generator& generator) {
  if (site[kPlace].present() && generator.random().percent(70)) return {};
  return {predicate_at(subject, site, generator)};
}

/// Rows that agree on all that the predicate reads cannot differ on the predicate, so those columns are
/// selected.
Derived true_and_false_are_disjoint(const Subject& subject, const Node& site, const Step& step) {
  if (!step.arguments.empty() || !site[slot::kWhere].present() || subject.analysis.uses_aliases() ||
      m::any_node(site[slot::kWhere], [&](const Node& node) { return subject.analysis.is_unresolved(node); }))
    return std::nullopt;
  std::vector<Node> read = {m::integer(1)};
  m::walk(site[slot::kWhere], [&](const Node& node) {
    const m::Source* source = subject.at(node).binding.source;
    if (node.is(Kind::column) && source != nullptr && source->owner == &site &&
        std::ranges::find(read, node) == read.end())
      read.push_back(node);
  });
  if (read.size() > 1) read.erase(read.begin());
  const Node rows = m::core(std::move(read), site[slot::kFrom], site[slot::kWhere]);
  return Experiment{Expectation::disjoint,
                    {subject.instead(rows)},
                    {subject.instead(with_clause(rows, slot::kWhere, m::negation(site[slot::kWhere])))}};
}

Derived partition_where(const Subject& subject, const Node& site, const Step& step) {
  if (step.variant == 2) return true_and_false_are_disjoint(subject, site, step);
  if (step.variant == 0) return parts_make_whole<slot::kWhere, Expectation::equal>(subject, site, step);
  std::optional<Split> made = split(site, slot::kWhere, step);
  if (!made) return std::nullopt;
  return Experiment{Expectation::equal,
                    {subject.with(site, made->whole)},
                    {subject.instead(union_all(std::move(made->parts)))}};
}

bool is_splittable_join(const Subject& subject, const Node& site) {
  return m::is_inner_join(site) && site.text != "," && !m::merges_columns(site) &&
         subject.is_plain_core(*subject.analysis.enclosing(site, Kind::core)) &&
         m::contributes_row_by_row(site, subject.analysis);
}

bool has_splittable_having(const Subject& subject, const Node& site) {
  return subject.is_main_core(site) && site[slot::kHaving].present() && site.text.empty() &&
         !subject.at(site).windows;
}

bool only_removes_repeats(const Subject& subject, const Node& site) {
  if (!subject.is_main_core(site) || subject.at(site).windows) return false;
  return subject.at(site).aggregates
             ? site[slot::kGroupBy].present() && !m::any_node(subject.query, m::is_aggregate_call)
             : site.text == "DISTINCT";
}

bool is_aggregate_core(const Subject& subject, const Node& site) {
  return subject.is_main_core(site) && subject.at(site).aggregates && !subject.at(site).windows &&
         site.text.empty() && !site[slot::kHaving].present() && !subject.analysis.uses_aliases();
}

/// Returns the aggregate that joins the partial results of `call`, or an empty string if there is none.
std::string_view combiner_of(const Node& call) {
  if (!m::is_aggregate_call(call)) return "";
  if (call.text == "min" || call.text == "max") return call.text;
  if (!call.label.empty()) return "";
  return call.text == "count" || call.text == "sum" ? "sum" : call.text == "total" ? "total" : "";
}

Derived partition_aggregate(const Subject& subject, const Node& site, const Step& step) {
  const std::vector<Node>& groups = site[slot::kGroupBy].kids;
  // With other results, a number in GROUP BY would name another column.
  if (std::ranges::any_of(groups, [](const Node& term) { return !m::contains(term, Kind::column); }))
    return std::nullopt;
  Node partial = with_clause(site, slot::kResults, m::list_of());
  Node combined = m::core({});
  const auto export_column = [&](const Node& expression) {
    const std::string name = "p" + std::to_string(partial[slot::kResults].kids.size());
    partial[slot::kResults].kids.push_back(m::result(expression, name));
    return m::column("", name);
  };
  combined[slot::kGroupBy] = m::list_of();
  for (const Node& term : groups) combined[slot::kGroupBy].kids.push_back(export_column(term));
  for (const m::Output& output : subject.at(site).outputs) {
    if (output.expression == nullptr) return std::nullopt;
    const Node& expression = *output.expression;
    Node item;
    if (const auto group = std::ranges::find(groups, expression); group != groups.end()) {
      item = combined[slot::kGroupBy][static_cast<std::size_t>(group - groups.begin())];
    } else if (const std::string_view combiner = combiner_of(expression);
               combiner == "min" || combiner == "max") {
      // The result of min or max has lost the collation of its argument.
      const m::Collation collation = subject.at(expression[slot::kArguments][0]).type.effective_collation();
      if (collation == m::Collation::unknown) return std::nullopt;
      item = m::call(combiner, m::make(Kind::collate, name_of(collation), export_column(expression)));
    } else if (!combiner.empty()) {
      item = m::call(combiner, export_column(expression));
    } else {
      return std::nullopt;
    }
    combined[slot::kResults].kids.push_back(m::result(std::move(item)));
  }
  std::optional<Split> parts = split(partial, slot::kWhere, step);
  if (!parts) return std::nullopt;
  combined[slot::kFrom] = m::derived(m::query(union_all(std::move(parts->parts))));
  return Experiment{Expectation::equal,
                    {subject.instead(split(site, slot::kWhere, step)->whole)},
                    {subject.instead(std::move(combined))}};
}

}  // namespace

std::vector<Relation> partitions() {
  return {
      {.info = {"partition", kDivide,
                "A, NOT A and A IS NULL in WHERE make up the whole; A and NOT A share no row",
                "no DISTINCT, aggregate, window or LIMIT"},
       .weight = 14,
       .variants = 3,
       .applies = is_plain_core,
       .invent = another_predicate<slot::kWhere>,
       .derive = partition_where},
      {.info = {"partition-on", kDivide, "the same in the ON of an inner join",
                "no outer join pads the joined rows"},
       .weight = 4,
       .applies = is_splittable_join,
       .invent = another_predicate<slot::kOn>,
       .derive = parts_make_whole<slot::kOn, Expectation::equal>},
      {.info = {"partition-having", kDivide, "the same in HAVING", "no DISTINCT, window or LIMIT"},
       .weight = 12,
       .applies = has_splittable_having,
       .derive = parts_make_whole<slot::kHaving, Expectation::equal>},
      {.info = {"partition-distinct", kDivide,
                "under DISTINCT or GROUP BY, the three parts give the same set as the whole",
                "no aggregate function, window or LIMIT"},
       .weight = 10,
       .applies = only_removes_repeats,
       .invent = another_predicate<slot::kWhere>,
       .derive = parts_make_whole<slot::kWhere, Expectation::same_set>},
      {.info = {"partition-aggregate", kDivide,
                "the aggregates of the three parts combine to that of the whole",
                "each result is a group's key, count, sum, total, min or max"},
       .weight = 8,
       .applies = is_aggregate_core,
       .invent = another_predicate<slot::kWhere>,
       .derive = partition_aggregate,
       .understanding = Understanding::types},
  };
}

}  // namespace emifuzz::oracles::sql
