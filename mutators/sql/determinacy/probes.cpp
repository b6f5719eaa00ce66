#include <algorithm>

#include "mutators/sql/determinacy/collector.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::mutators::sql {

/// Drops the conditions that read an outer row, as a probe has none. More rows only make a demand harder.
Node Collector::uncorrelated(const Node& condition, const Node& core) const {
  if (condition.is(Kind::binary, "AND"))
    return binary(uncorrelated(condition[0], core), "AND", uncorrelated(condition[1], core));
  const bool reads_outer = any_node(condition, [&](const Node& node) {
    return at(node).binding.source != nullptr && at(node).binding.source->is_outside(core);
  });
  return reads_outer ? integer(1) : condition;
}

/// Returns the rows of an arm, before DISTINCT.
Node Collector::rows_of(const Node& arm) const {
  Node rows = arm;
  if (!arm.is(Kind::core)) return rows;
  rows.text.clear();
  rows.set(slot::Extra::distinct_on, {});
  // With other rows, aggregates and windows would have other values.
  if (!at(arm).aggregates && !at(arm).windows) rows[slot::kWhere] = uncorrelated(arm[slot::kWhere], arm);
  return rows;
}

/// Returns a query for `body` that sees the CTEs which `place` sees.
Node Collector::under_ctes(const Node& place, Node body) const {
  Node probe = query(std::move(body));
  std::vector<Node> ctes;
  const Node* own_cte = nullptr;
  for (const Node* above = &place; above != nullptr; above = at(*above).parent) {
    if (above->is(Kind::cte)) own_cte = above;
    if (!above->is(Kind::select) || !(*above)[slot::kWith].present()) continue;
    Node with = (*above)[slot::kWith];
    ctes.insert(ctes.begin(), with.kids.begin(), with.kids.end());
    if (own_cte != nullptr && with.text.empty())
      with.kids.resize(static_cast<std::size_t>(own_cte - (*above)[slot::kWith].kids.data()));
    own_cte = nullptr;
    // With sorts, one CTE may hide another, so each WITH keeps its level.
    if (!has_sorts() || with.kids.empty()) continue;
    if (probe[slot::kWith].present()) probe = select_all(derived(std::move(probe)));
    probe[slot::kWith] = std::move(with);
  }
  if (!has_sorts() && !ctes.empty()) probe[slot::kWith] = make_from(Kind::with, "RECURSIVE", std::move(ctes));
  return probe;
}

std::string Collector::spelled(const Node& probe) const {
  // An engine that reads an unknown name in quotes as a string would not fail.
  Syntax syntax = analysis_.language().syntax;
  const char quote = syntax.strict_name_quote;
  if (quote != 0) syntax.name_quotes = {&quote, 1};
  return spell(probe, syntax);
}

/// A name that only an outer row or an alias provides makes the probe fail, which leaves its obligation
/// unmet.
std::string Collector::probe_at(const Node& place, Node body) const {
  return spelled(under_ctes(place, std::move(body)));
}

Node Collector::nth(std::size_t place) { return column("", "probed" + std::to_string(place)); }

/// A wrong count makes the probe fail, which leaves its obligation unmet.
std::size_t Collector::width_of(const Node& rows) const {
  if (rows.is(Kind::select)) return width_of(rows[slot::kBody]);
  if (rows.is(Kind::compound)) return width_of(rows[0]);
  if (!rows.is(Kind::core)) return rows.is(Kind::values) ? rows[0].kids.size() : 1;
  std::size_t width = 0;
  for (const Node& item : rows[slot::kResults].kids) {
    if (!item.is(Kind::star)) {
      ++width;
    } else if (item.id != 0) {
      width += at(*core_of(item)).scope->expand_star(item.label).size();
    } else if (rows[slot::kFrom].is(Kind::derived)) {
      width += width_of(rows[slot::kFrom][0]);
    }
  }
  return width;
}

/// Makes a query of `body`, which reads `rows` as the table "probed". The first columns have the names of
/// `nth`.
Node Collector::over_probed(Node body, Node rows, std::size_t named) const {
  if (analysis_.language().types.text_of_row != nullptr) named = width_of(rows);
  Node names = list_of();
  while (names.kids.size() < named) names.kids.push_back(make(Kind::name, nth(names.kids.size()).text));
  return make(Kind::select, "",
              make(Kind::with, "", make(Kind::cte, "probed", std::move(names), std::move(rows))),
              std::move(body));
}

/// The text of a row shows what equality does not, such as the scale of a decimal. No collation confuses two
/// digests.
Node Collector::whole_row(const Node& rows) const {
  const auto text_of_row = analysis_.language().types.text_of_row;
  if (text_of_row == nullptr) return call("md5", make(Kind::cast, "TEXT", column("", "probed")));
  std::vector<Node> columns;
  for (const std::size_t width = width_of(rows); columns.size() < width;)
    columns.push_back(nth(columns.size()));
  return text_of_row(columns);
}

Node Collector::rows_differ(const Node& whole) {
  return binary(call("min", whole), "<>", call("max", whole));
}

/// Returns a probe for the keys that several of `rows` share, or under `keys_decide` several that differ.
std::string Collector::ties_probe(Demand demand, Node rows, std::vector<Node> keys, std::size_t named) const {
  const Node count = call("count", make(Kind::star));
  Node ties = core({count}, table("probed"));
  ties[slot::kGroupBy] = list(std::move(keys));
  ties[slot::kHaving] =
      demand == Demand::keys_unique ? binary(count, ">", integer(1)) : rows_differ(whole_row(rows));
  Node probe = over_probed(std::move(ties), std::move(rows), named);
  probe[slot::kLimit] = integer(1);
  return spelled(probe);
}

/// Selects from the rows that enter a core's aggregates or, with `for_window`, its window functions. The
/// result is absent if those rows cannot be had.
Node Collector::input_of(const Node& core, bool for_window, std::vector<Node> results) const {
  Node rows = sql::core(std::move(results), core[slot::kFrom], uncorrelated(core[slot::kWhere], core));
  if (!for_window || !at(core).aggregates) return rows;
  rows[slot::kWhere] = core[slot::kWhere];
  rows[slot::kGroupBy] = list_of();
  for (Term& group : group_terms(core)) {
    if (group.collation == Collation::unknown) return {};
    // As text, a constant cannot be taken for the number of a column.
    if (is_integer_literal(group.expression)) group.expression = make(Kind::cast, "TEXT", string_literal(""));
    rows[slot::kGroupBy].kids.push_back(
        make(Kind::collate, name_of(group.collation), std::move(group.expression)));
  }
  for (const Node& key : core[slot::kGroupBy].kids) {
    if (key.is(Kind::grouping) && std::ranges::any_of(key.kids, is_integer_literal)) return {};
    if (key.is(Kind::grouping)) rows[slot::kGroupBy].kids.push_back(key);
  }
  rows[slot::kHaving] = core[slot::kHaving];
  return rows;
}

void Collector::demand_of_input(const Node& core, bool for_window, Demand demand, std::string_view unmet,
                                const Terms& keys, std::vector<Node> others) {
  Obligation& obligation = out_.emplace_back(Obligation{demand, unmet});
  const bool asks_engine = has_sorts() && (demand == Demand::keys_decide || demand == Demand::keys_unique);
  if (others.empty()) others.push_back(integer(0));
  std::vector<Node> names;
  for (const Term& key : keys) {
    // A star among the others may stand for any number of columns, so the engine gets the keys first.
    const std::size_t place = asks_engine ? names.size() : others.size();
    others.insert(others.begin() + static_cast<std::ptrdiff_t>(place), key.expression);
    names.push_back(nth(place));
    if (!asks_engine) obligation.keys.push_back({place, key.collation});
  }
  Node rows = input_of(core, for_window, std::move(others));
  if (!rows.present()) return;
  if (asks_engine) obligation.demand = Demand::no_rows;
  obligation.probe =
      asks_engine ? ties_probe(demand, under_ctes(core, std::move(rows)), std::move(names), keys.size())
                  : probe_at(core, std::move(rows));
}

/// Demands that those of `rows` which are equal in every column of `body` are identical.
void Collector::demand_distinct(const Node& place, const Node& body, Node rows, std::string_view unmet,
                                std::string culprit) {
  Obligation& obligation = out_.emplace_back(
      Obligation{has_sorts() ? Demand::no_rows : Demand::keys_decide, unmet, "", {}, std::move(culprit)});
  if (!has_sorts()) {
    for (const Output& output : at(body).outputs)
      obligation.keys.push_back({obligation.keys.size(), output.type.effective_collation()});
    obligation.probe = probe_at(place, std::move(rows));
    return;
  }
  const auto count_distinct = [](Node result) {
    Node distinct = core({std::move(result)}, table("probed"));
    distinct.text = "DISTINCT";
    return make(Kind::subquery, "",
                query(core({call("count", make(Kind::star))}, derived(query(std::move(distinct))))));
  };
  const Node differ = binary(count_distinct(make(Kind::star)), "<>", count_distinct(whole_row(rows)));
  obligation.probe =
      spelled(over_probed(core({integer(1)}, {}, differ), under_ctes(place, std::move(rows)), 0));
}

}  // namespace emifuzz::mutators::sql
