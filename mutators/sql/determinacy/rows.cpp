#include <algorithm>

#include "mutators/sql/determinacy/collector.h"
#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/printer.h"
#include "mutators/sql/transform/predicates.h"
#include "mutators/sql/types/sort_limits.h"

namespace emifuzz::mutators::sql {
namespace {

constexpr std::string_view kOrder = "the order does not decide which rows are taken";
constexpr std::string_view kBare = "a bare column differs within a group";
/// An engine that refuses this never takes one row of several for a scalar subquery.
constexpr std::string_view kTwoRowSubquery = "SELECT (SELECT 1 UNION ALL SELECT 2)";

bool takes_every_row(const Node& select) {
  const Node& limit = select[slot::kLimit];
  const Node& offset = select[slot::kOffset];
  return !limit.present() || ((limit.is(Kind::literal, "-1") || limit.is(Kind::literal, "ALL") ||
                               limit.is(Kind::literal, kGreatestLimit)) &&
                              (!offset.present() || offset.is(Kind::literal, "0")));
}

bool orders_by_all(const Node& select) {
  return select[slot::kOrderBy].present() && select[slot::kOrderBy][0][0].is(Kind::literal, "ALL");
}

bool is_recursive(const Node& select, const Analysis& analysis) {
  const Node* cte = analysis.at(select).parent;
  return cte != nullptr && cte->is(Kind::cte) && any_node(select, [&](const Node& node) {
           return node.is(Kind::table) && same_name(node.text, cte->text);
         });
}

void add_leaves(const Node& grouping, std::vector<const Node*>& leaves) {
  for (const Node& kid : grouping.kids) {
    if (kid.is(Kind::grouping) || kid.is(Kind::row)) {
      add_leaves(kid, leaves);
    } else {
      leaves.push_back(&kid);
    }
  }
}

}  // namespace

/// The rows that a query sorts, with a column for each term of its order.
struct Collector::Order {
  Node rows;
  /// With affinities, the keys say which columns those are.
  std::vector<Obligation::Key> keys;
  /// With sorts, these orderings name them, once so many columns have the names of `nth`.
  std::vector<Node> orderings;
  std::size_t named = 0;
  std::size_t appended = 0;

  void append(Term key, std::size_t width, Node ordering, bool has_sorts) {
    const std::string alias = has_sorts ? "probed_key" + std::to_string(appended) : "";
    keys.push_back({width + appended++, key.collation});
    rows[slot::kResults].kids.push_back(result(std::move(key.expression), alias));
    orderings.emplace_back(std::move(ordering))[0] = column("", alias);
  }
};

void Collector::of_select(const Node& select, bool ordered) {
  const Node& body = select[slot::kBody];
  const Node* parent = at(select).parent;
  const auto removes_repeats = [](const Node* link) {
    while (link->is(Kind::compound, "UNION ALL")) link = &(*link)[0];
    return link->is(Kind::compound);
  };
  if (removes_repeats(&body) && !has_plain_outputs(body)) {
    Node all;
    for (const Node* arm : arms_of(body))
      all = chained(Kind::compound, std::move(all), "UNION ALL", rows_of(*arm));
    demand_distinct(select, body, std::move(all), kTies, body.text);
  }
  of_arms(select);
  if (has_one_row_at_most(body) || (parent != nullptr && parent->is(Kind::exists))) return;

  const bool is_subquery = parent != nullptr && parent->is(Kind::subquery);
  const bool is_scalar = is_subquery && parent->label.empty();
  const bool is_cut = !takes_every_row(select);
  if (!ordered && !is_cut && (!is_subquery || (is_scalar && has(Capability::single_row_subqueries)))) return;
  const bool may_be_refused = is_scalar && !is_cut && has_sorts();
  if (may_be_refused)
    out_.push_back(
        {Demand::fails, kOrder, std::string(kTwoRowSubquery), {}, excerpt(print(select, kNotation))});
  of_order(select, /*may_order_ties=*/!ordered && is_cut &&
                       (!is_subquery || select[slot::kLimit].is(Kind::literal, "1")));
  if (may_be_refused) join_last_two();
  out_.back().decides_count = parent != nullptr || select[slot::Extra::tail].present();
}

/// Returns nothing if some term can be no column of the rows.
std::optional<Collector::Order> Collector::order_of(const Node& select, Node rows,
                                                    std::span<const Node> orderings) const {
  const Node& body = select[slot::kBody];
  if (is_recursive(select, analysis_) || (has_sorts() && may_order_by_implicit_name(select, analysis_)))
    return std::nullopt;
  Order order{std::move(rows)};
  for (const Node& ordering : orderings) {
    const Node& written = ordering[0];
    std::optional<std::size_t> place = analysis_.output_named(written, body, true);
    if (!at(body).has_exact_outputs) {
      const bool is_position =
          is_integer_literal(written) && written.text.size() < 4 && written.text[0] > '0';
      place = is_position ? std::optional(std::stoul(written.text) - 1) : std::nullopt;
    }
    Term key = resolved(written, body, true);
    if (place) {
      order.keys.push_back({*place, key.collation});
      order.named = std::max(order.named, *place + 1);
      order.orderings.emplace_back(ordering)[0] =
          written.is(Kind::collate) ? make(Kind::collate, written.text, nth(*place)) : nth(*place);
    } else if (body.is(Kind::core, "")) {
      order.append(std::move(key), at(body).outputs.size(), ordering, has_sorts());
    } else if (has_sorts() && written.is(Kind::column) && written.label.empty()) {
      // The probe fails unless a result has this name.
      order.orderings.push_back(ordering);
    } else {
      // After DISTINCT, a key that is no result column comes from any of the merged rows.
      return std::nullopt;
    }
  }
  return order;
}

void Collector::demand_order(const Node& select, Order order, std::string culprit) {
  if (!has_sorts())
    return out_.push_back({Demand::keys_decide, kOrder, probe_at(select, std::move(order.rows)),
                           std::move(order.keys), std::move(culprit)});
  std::vector<Node> keys;
  for (Node& ordering : order.orderings) keys.push_back(std::move(ordering[0]));
  out_.push_back({Demand::no_rows,
                  kOrder,
                  ties_probe(Demand::keys_decide, under_ctes(select, std::move(order.rows)), std::move(keys),
                             order.named),
                  {},
                  std::move(culprit)});
}

/// With `may_order_ties`, only the set of the rows that are taken matters.
void Collector::of_order(const Node& select, bool may_order_ties) {
  const Node& body = select[slot::kBody];
  std::string culprit = !takes_every_row(select)       ? "LIMIT"
                        : at(select).parent != nullptr ? excerpt(print(select, kNotation))
                                                       : "ORDER BY";
  if (orders_by_all(select)) return demand_distinct(select, body, rows_of(body), kOrder, std::move(culprit));
  std::optional<Order> order = order_of(select, rows_of(body), select[slot::kOrderBy].kids);
  if (!order) return out_.push_back({Demand::keys_decide, kOrder, "", {}, std::move(culprit)});
  for (Term& key : correlation_keys(body))
    order->append(std::move(key), at(body).outputs.size(), make(Kind::ordering), has_sorts());
  demand_order(select, std::move(*order), std::move(culprit));
  if (may_order_ties && has_sorts()) demand_clean_cuts(select);
}

/// Adds the alternative that no run of tied rows which differ lies across the start or the end of those
/// taken.
void Collector::demand_clean_cuts(const Node& select) {
  const Node& body = select[slot::kBody];
  const Node offset = select[slot::kOffset].present() ? select[slot::kOffset] : integer(0);
  const Node& limit = select[slot::kLimit];
  const auto is_count = [](const Node& node) {
    return is_integer_literal(node) && !node.text.starts_with('-');
  };
  if (!is_count(offset) || !(is_count(limit) || limit.is(Kind::literal, "ALL")) ||
      select[slot::Extra::tail].present() ||
      (body.is(Kind::core) && body[slot::Extra::distinct_on].present()))
    return;
  Order order = order_of(select, body, select[slot::kOrderBy].kids).value();
  Node rank = call("rank");
  Node rows = under_ctes(select, std::move(order.rows));
  rank[slot::kOver] = make(Kind::window, "", Node(), list(std::move(order.orderings)));
  const Node first = column("", "first_place");
  const Node count = call("count", make(Kind::star));
  const auto lies_across = [&](const Node& cut) {
    return binary(binary(first, "<=", cut), "AND",
                  binary(binary(binary(first, "+", count), "-", integer(1)), ">", cut));
  };
  Node runs = core({count},
                   derived(query(core({result(std::move(rank), first.text), result(whole_row(rows), "whole")},
                                      table("probed")))));
  runs[slot::kGroupBy] = list_of(first);
  const Node is_cut = is_count(limit)
                          ? binary(lies_across(offset), "OR", lies_across(binary(offset, "+", limit)))
                          : lies_across(offset);
  runs[slot::kHaving] = binary(rows_differ(column("", "whole")), "AND", is_cut);
  out_.push_back(
      {Demand::no_rows, kOrder, spelled(over_probed(std::move(runs), std::move(rows), order.named))});
  join_last_two();
}

/// Returns the columns that WHERE equates with those of an outer row. Rows that differ in them never meet.
Collector::Terms Collector::correlation_keys(const Node& body) const {
  Terms keys;
  if (!body.is(Kind::core) || at(body).aggregates || at(body).windows) return keys;
  for (const Node* condition : conjuncts_of(body[slot::kWhere])) {
    if (!condition->is(Kind::binary, "=") || !(*condition)[0].is(Kind::column) ||
        !(*condition)[1].is(Kind::column))
      continue;
    const Site& left = at((*condition)[0]);
    const Site& right = at((*condition)[1]);
    if (left.binding.source == nullptr || right.binding.source == nullptr ||
        (left.binding.source->owner == &body) == (right.binding.source->owner == &body))
      continue;
    const bool is_left = left.binding.source->owner == &body;
    const Type& own = (is_left ? left : right).type;
    const Type& outer = (is_left ? right : left).type;
    // A conversion could make different values equal. Numbers are never converted for their affinity.
    const bool is_numeric = own.affinity >= Affinity::numeric;
    if (own.known() && outer.known() && own.sort == outer.sort && own.sort != Sort::other &&
        (is_numeric || own.affinity == outer.affinity))
      keys.push_back({*(is_left ? left : right).node, comparison_collation(left.type, right.type)});
  }
  return keys;
}

void Collector::of_core(const Node& core) {
  if (core.text == "DISTINCT" && !has_one_row_at_most(core) && !has_plain_outputs(core))
    demand_distinct(core, core, rows_of(core), kTies, core.text);
  if (const Node& keys = core[slot::Extra::distinct_on]; keys.present()) {
    std::vector<Node> orderings;
    for (const Node& key : keys.kids) orderings.push_back(make(Kind::ordering, "", key));
    // The ORDER BY of a compound is not that of its arms.
    const Node& select = *at(core).parent;
    if (select.is(Kind::select) && !orders_by_all(select))
      orderings.insert(orderings.end(), select[slot::kOrderBy].kids.begin(),
                       select[slot::kOrderBy].kids.end());
    if (std::optional<Order> order =
            select.is(Kind::select) ? order_of(select, rows_of(core), orderings) : std::nullopt) {
      demand_order(select, std::move(*order), "DISTINCT ON");
    } else {
      out_.push_back({Demand::keys_decide, kOrder, "", {}, "DISTINCT ON"});
    }
    out_.back().decides_count = !select.is(Kind::select) || at(select).parent != nullptr ||
                                select[slot::Extra::tail].present() || may_return_rows(core[slot::kResults]);
  }
  if (at(core).aggregates) of_groups(core);
}

void Collector::of_groups(const Node& core) {
  const Terms groups = group_terms(core);
  const std::size_t before = out_.size();
  std::vector<const Node*> leaves;
  for (const Node& key : core[slot::kGroupBy].kids)
    if (key.is(Kind::grouping)) add_leaves(key, leaves);
  // A key of a grouping set may be the only one of its set.
  Terms keys = groups;
  for (const Node* leaf : leaves)
    if (const Term& key = keys.emplace_back(resolved(*leaf, core, false)); !is_plain(key.expression))
      demand_of_input(core, false, Demand::keys_decide, kTies, {key});
  // Other engines refuse a bare column unless a key decides it.
  std::vector<Node> bare;
  if (!has_sorts() || has(Capability::bare_columns)) {
    const std::vector<Output>& outputs = at(core).outputs;
    if (!std::ranges::all_of(outputs, &Output::spellable)) out_.push_back({Demand::keys_decide, kBare});
    for (const Output& output : outputs)
      if (output.expression == nullptr) bare.push_back(output.spelled());
    for (const auto place : {slot::kResults, slot::kHaving, slot::kWindows})
      find_bare(core[place], core, keys, bare);
    if (const Node& select = *at(core).parent; select.is(Kind::select))
      find_bare(select[slot::kOrderBy], core, keys, bare);
  }
  const std::string_view unmet = bare.empty() ? kTies : kBare;
  const std::string culprit = bare.empty() ? "GROUP BY" : bare.front().text;
  if (!are_plain(groups) || (!groups.empty() && !bare.empty())) {
    demand_of_input(core, false, Demand::keys_decide, unmet, groups, std::move(bare));
  } else if (!bare.empty()) {
    // Even over no rows at all, a bare column is NULL in one plan and a constant in another.
    out_.push_back({Demand::keys_decide, kBare});
  }
  for (Obligation& added : std::span(out_).subspan(before)) added.culprit = culprit;
}

void Collector::find_bare(const Node& node, const Node& core, const Terms& groups,
                          std::vector<Node>& bare) const {
  const Binding& binding = at(node).binding;
  const auto is_this_key = [&](const Term& group) {
    const Node& key = group.expression;
    return key == node || (has_sorts() && key.is(Kind::column) && key.id != 0 && binding.column != nullptr &&
                           at(key).binding.column == binding.column);
  };
  if (std::ranges::any_of(groups, is_this_key)) return;
  if (is_aggregate_call(node) && core_of(node) == &core) return;
  if (node.is(Kind::column) && binding.source != nullptr && binding.source->owner == &core)
    bare.push_back(node);
  for (const Node& kid : node.kids) find_bare(kid, core, groups, bare);
}

/// Of the right rows that are nearest to a left one, the engine takes any.
void Collector::of_asof_join(const Node& join) {
  const Node& right = join[slot::kRight];
  const auto reads_only_right = [&](const Node& operand) {
    return contains(operand, Kind::column) && !any_node(operand, [&](const Node& node) {
             const Source* source = at(node).binding.source;
             return is_opaque(node) || (source != nullptr && !any_node(right, [&](const Node& item) {
                                          return &item == source->item;
                                        }));
           });
  };
  // Leaving a key out only makes the demand harder.
  std::vector<Node> results;
  for (const Node& name : join[slot::kUsing].kids) results.push_back(column("", name.text));
  Node may_match;
  const std::vector<const Node*> conditions = conjuncts_of(join[slot::kOn]);
  const auto is_range = [](const Node* condition) {
    return condition->is(Kind::binary) && is_range_operator(condition->text);
  };
  for (const Node* condition : conditions) {
    const bool is_key = condition->is(Kind::binary, "=") ||
                        condition->is(Kind::binary, "IS NOT DISTINCT FROM") ||
                        (is_range(condition) && std::ranges::count_if(conditions, is_range) == 1);
    for (const Node& operand : condition->kids)
      if (is_key && reads_only_right(operand)) {
        results.push_back(operand);
        // Such a row matches none.
        if (!condition->text.starts_with("IS"))
          may_match = conjoin(std::move(may_match), negation(is_null(operand)));
      }
  }
  std::vector<Node> keys;
  while (keys.size() < results.size()) keys.push_back(nth(keys.size()));
  const std::size_t named = keys.size();
  results.push_back(make(Kind::star));
  out_.push_back({Demand::no_rows,
                  kOrder,
                  ties_probe(Demand::keys_decide,
                             under_ctes(join, core(std::move(results), right, std::move(may_match))),
                             std::move(keys), named),
                  {},
                  join.text});
}

/// No probe reaches into such a text. It may merge and add up values only if they are all integers, dates and
/// texts without a collation.
void Collector::of_opaque(const Node& node) {
  const std::vector<Token> tokens = tokens_of(node.text, analysis_.language().syntax);
  const auto is_plain_table = [&](const Table* table) {
    return !table->is_open && table->form != Table::Form::view &&
           std::ranges::all_of(table->columns, [&](const Column& each) {
             return analysis_.language().has_one_spelling(each.type.sort);
           });
  };
  bool is_all_plain = has_sorts() && at(*analysis_.enclosing(node, Kind::select)).parent == nullptr &&
                      !contains(*analysis_.sites().front().node, Kind::with) &&
                      analysis_.catalog().limit().cause.empty() &&
                      std::ranges::all_of(analysis_.footprint().reads, is_plain_table);
  std::string merging;
  int selects = 0;
  for (std::size_t each = 0; each < tokens.size(); ++each) {
    const Token& token = tokens[each];
    const Token next = each + 1 < tokens.size() ? tokens[each + 1] : Token();
    const bool is_call = token.kind == TokenKind::word && next.is("(");
    const Role role = (is_call ? role_of(lower(token.text), 1) : std::nullopt).value_or(Role::scalar);
    const bool is_exact = role == Role::extreme || token.is_any({"SUM", "COUNT"});
    if ((role >= Role::counting && !is_exact) || (token.is("DISTINCT") && next.is("ON")))
      return out_.push_back({Demand::keys_decide, kChoiceBeyondParser, "", {}, std::string(token.text)});
    if ((is_exact && !token.is("COUNT")) ||
        token.is_any({"DISTINCT", "GROUP", "INTERSECT", "EXCEPT", "PIVOT"}) ||
        (token.is("UNION") && !next.is("ALL")))
      merging = token.text;
    const bool is_fraction = token.kind == TokenKind::number && !is_integer_literal(literal(token.text));
    is_all_plain &= !is_fraction && !token.is_any({"/", "^", "**", "::", "CAST", "COLLATE", "INTERVAL"}) &&
                    !(is_call && !is_exact && !is_reserved(token.text, analysis_.language().syntax));
    selects += static_cast<int>(token.is("(") && next.is_any({"SELECT", "WITH", "VALUES", "FROM"}));
  }
  if (!merging.empty() && !is_all_plain)
    out_.push_back({Demand::keys_decide, kChoiceBeyondParser, "", {}, merging});
  if (selects > 0 && !has(Capability::single_row_subqueries))
    out_.push_back({Demand::fails, kChoiceBeyondParser, std::string(kTwoRowSubquery), {}, "a subquery"});
}

}  // namespace emifuzz::mutators::sql
