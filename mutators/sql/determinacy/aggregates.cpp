#include <algorithm>

#include "mutators/sql/determinacy/collector.h"
#include "mutators/sql/meaning/windows.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::mutators::sql {
namespace {

constexpr std::string_view kRounding = "a sum may round";
constexpr std::string_view kCollecting = "an aggregate depends on the order of its rows";
constexpr std::string_view kPeers = "a window depends on the order of peers";
constexpr std::string_view kMean = "the last bit of an average depends on the plan";

/// Such a function takes its first argument from the row where its second is least or greatest.
bool picks_by_second_argument(const Node& call) {
  return (call.text.starts_with("arg") || call.text.ends_with("_by")) &&
         call[slot::kArguments].kids.size() > 1;
}

/// Says whether the order of a window decides the result of a collecting aggregate over it. It does not say
/// which of several equal or equally good values is taken, nor where DISTINCT leaves one.
bool follows_its_window(const Node& call) {
  return !call[slot::kArgumentOrder].present() && call.label != "DISTINCT" && call.text != "mode" &&
         !picks_by_second_argument(call);
}

/// In DuckDB's `x.sum()`, the first argument is not among those of the tree.
bool is_chained(const Node& call, const Node& parent) {
  if (!parent.is(Kind::opaque) || &call == parent.kids.data()) return false;
  const Node& before = *std::prev(&call);
  return before.is(Kind::keyword) && before.text.ends_with('.') &&
         !mentions(lower(print(parent, kNotation)), "pg_catalog");
}

bool is_exact(Sort sort) { return sort == Sort::integer || sort == Sort::decimal; }

}  // namespace

void Collector::of_call(const Node& call) {
  Role role = role_of(call).value_or(Role::scalar);
  if (role < Role::counting) return;
  // SQLite's own median is always a real.
  if (has_sorts() && call.text == "median") role = Role::sorting;
  const Node* core = core_of(call);
  const std::vector<Node>& arguments = call[slot::kArguments].kids;
  const Node& sorted = call[slot::Extra::within_group];
  const bool lacks_argument = (arguments.empty() && !sorted.present()) || is_chained(call, *at(call).parent);
  if (core == nullptr || (role > Role::counting && role < Role::ranking && lacks_argument))
    return out_.push_back({Demand::keys_decide, kCollecting});
  const bool windowed = is_window_call(call);
  if (windowed ? has_one_input_row(*core) : !(*core)[slot::kFrom].present() && has_sorts()) return;

  if (role == Role::extreme || role == Role::sorting ||
      (role != Role::counting && call.label == "DISTINCT")) {
    const Terms compared = sorted.present() ? terms(sorted) : Terms{term(arguments[0])};
    if (!are_plain(compared))
      demand_of_input(*core, windowed, Demand::keys_decide, kTies,
                      joined(windowed ? Terms() : group_terms(*core), compared));
  }
  if (role == Role::summing) of_sum(call, *core);
  // PostgreSQL computes these in decimals if it is given no reals.
  const bool is_in_decimals = (call.text.starts_with("stddev") || call.text.starts_with("var")) &&
                              !has(Capability::rounded_averages) && is_exact(at(arguments[0]).type.sort);
  if (role == Role::rounding && !is_in_decimals) {
    // Even equal reals add up otherwise in batches of another size.
    if (windowed || !call[slot::kArgumentOrder].present())
      return out_.push_back({Demand::exact_sum, kRounding});
    of_collecting(call, *core);
  }
  if (windowed) of_window(call, *core);
  if (role == Role::collecting && (!windowed || !follows_its_window(call))) of_collecting(call, *core);
}

void Collector::of_collecting(const Node& call, const Node& core) {
  const std::vector<Node>& arguments = call[slot::kArguments].kids;
  const Node& order = call[slot::kArgumentOrder];
  const bool windowed = is_window_call(call);
  Terms keys = windowed ? terms(window_of(call, core)[slot::kPartitionBy]) : group_terms(core);
  if (call.label != "DISTINCT" || !order.present() || order[0][0] == arguments[0])
    keys = joined(std::move(keys), terms(order));
  if (picks_by_second_argument(call)) keys.push_back(term(arguments[1]));
  demand_of_input(core, windowed, Demand::keys_decide, kCollecting, keys, arguments);
}

/// Demands that the name of the type of the call's argument is like none of the patterns.
void Collector::demand_other_type(const Node& call, const Node& core,
                                  std::initializer_list<std::string_view> patterns, std::string_view unmet) {
  const Node type = sql::call(
      "lower", make(Kind::cast, "TEXT",
                    sql::call(analysis_.language().types.type_function, call[slot::kArguments][0])));
  Node is_like;
  for (const std::string_view pattern : patterns)
    is_like = chained(Kind::binary, std::move(is_like), "OR",
                      make(Kind::like, "LIKE", nth(0), string_literal(pattern)));
  Node rows = input_of(core, is_window_call(call), {type});
  if (!rows.present()) return out_.push_back({Demand::no_rows, unmet});
  Node first = under_ctes(core, std::move(rows));
  first[slot::kLimit] = integer(1);
  out_.push_back(
      {Demand::no_rows, unmet,
       spelled(over_probed(sql::core({integer(1)}, table("probed"), is_like), std::move(first), 1))});
}

void Collector::of_sum(const Node& call, const Node& core) {
  const Node& argument = call[slot::kArguments][0];
  const Sort sort = at(argument).type.sort;
  const auto demand = [&](Demand what, std::string_view unmet) {
    demand_of_input(core, is_window_call(call), what, unmet, {}, {make(Kind::cast, "FLOAT8", argument)});
  };
  const auto allow_fixed_order = [&] {
    if (!has_sorts() || is_window_call(call) || !call[slot::kArgumentOrder].present()) return;
    of_collecting(call, core);
    join_last_two();
  };
  const bool rounds_mean = call.text != "sum" && has(Capability::rounded_averages);
  if (sort == Sort::other && !analysis_.language().types.type_function.empty()) {
    // PostgreSQL adds up its 32-bit reals in 32 bits.
    demand_other_type(call, core, {"real"}, kRounding);
    allow_fixed_order();
    demand_other_type(call, core, {"float", "double%"}, kRounding);
    demand(Demand::exact_sum, kRounding);
    join_last_two();
    allow_fixed_order();
    if (!rounds_mean) return;
    demand_other_type(call, core, {"decimal%"}, kMean);
    demand_other_type(call, core, {"%int%"}, kMean);
    demand(Demand::exact_mean, kMean);
    return join_last_two();
  }
  if (!is_exact(sort)) {
    demand(Demand::exact_sum, kRounding);
    return allow_fixed_order();
  }
  if (!rounds_mean) return;
  if (sort == Sort::integer) {
    demand(Demand::exact_mean, kMean);
  } else {
    // The sum is divided by a power of ten and by the count, at once or in turn.
    out_.push_back({Demand::exact_mean, kMean});
  }
  allow_harmless_rounding(call);
}

/// Demands that a quotient or an average has no places beyond those of its type, which its text shows.
void Collector::of_quotient(const Node& node) {
  constexpr std::string_view kHidden = "a quotient has more places in one plan than in another";
  if ((!node.is(Kind::binary, "/") && !node.is(Kind::call, "avg")) || at(node).type.sort == Sort::real)
    return;
  const Node* owner = core_of(node);
  // A result of the whole query is rounded to its type on its way out, unless the query goes by its value.
  const Node& whole = *analysis_.sites().front().node;
  if (analysis_.use() == Analysis::Use::as_statement && owner == &whole[slot::kBody] &&
      at(node).parent->is(Kind::result) && owner->text.empty() && !analysis_.uses_aliases() &&
      !whole[slot::kLimit].present() && !is_ordered_ &&
      (!at(*owner).aggregates || any_node(node, is_aggregate_call)))
    return;
  const auto in_full = [](Node value) { return make(Kind::cast, "DECIMAL(65,20)", std::move(value)); };
  const Node hides = binary(in_full(node), "<>", in_full(make(Kind::cast, "TEXT", node)));
  Obligation& obligation = out_.emplace_back(Obligation{Demand::no_rows, kHidden});
  if (owner != nullptr && !any_node(node, is_window_call)) {
    Node rows = any_node(node, is_aggregate_call) ? input_of(*owner, true, {hides})
                                                  : core({hides}, (*owner)[slot::kFrom]);
    if (rows.is(Kind::core)) {
      rows[slot::kHaving] = {};
      obligation.probe = spelled(
          over_probed(core({integer(1)}, table("probed"), nth(0)), under_ctes(node, std::move(rows)), 1));
    }
  }
  allow_harmless_rounding(node);
}

/// Adds the alternative that the query gives the same rows if the average is a little less or a little more.
/// That covers all values in between only if it is compared with a bound, or rounded, and nothing else reads
/// it.
void Collector::allow_harmless_rounding(const Node& call) {
  const Node* above = at(call).parent;
  for (; above != nullptr; above = at(*above).parent) {
    if (above->is(Kind::call, "round") || (above->is(Kind::binary) && is_range_operator(above->text))) break;
    const bool hands_it_on = above->is(Kind::binary) ? above->text == "*" || above->text == "/"
                             : above->is(Kind::result)
                                 ? above->label.empty()
                                 : above->is(Kind::list) || above->is(Kind::core) ||
                                       above->is(Kind::select) || above->is(Kind::subquery);
    if (!hands_it_on) return;
  }
  if (above == nullptr) return;
  const auto moved = [&](std::string_view sign) {
    // No type of a quotient has fewer than four places.
    const Node other =
        has(Capability::hidden_places)
            ? binary(call, sign, literal("0.0001"))
            : binary(call, "*",
                     make(Kind::cast, "FLOAT8", literal(sign == "-" ? "0.999999999999" : "1.000000000001")));
    return core({make(Kind::star)}, derived(replaced(*analysis_.sites().front().node, call.id, other)));
  };
  const auto without = [](const Node& left, const Node& right) {
    return core({make(Kind::star)}, derived(query(make(Kind::compound, "EXCEPT ALL", left, right))));
  };
  const Node less = moved("-");
  const Node more = moved("+");
  out_.push_back(
      {Demand::no_rows, kMean,
       spelled(query(make(Kind::compound, "UNION ALL", without(less, more), without(more, less))))});
  join_last_two();
}

/// Collects the largest expressions of a core that hold none of its window functions. Returns false if some
/// part cannot be had that way.
bool Collector::add_window_free_parts(const Node& node, const Node& core, std::vector<Node>& parts) const {
  if (node.is(Kind::star) && at(*at(node).parent).parent == &core) {
    parts.push_back(node);
    return true;
  }
  const auto is_window_or_alias = [&](const Node& inner) {
    if (is_window_call(inner)) return core_of(inner) == &core;
    return inner.is(Kind::column) && at(inner).binding.source == nullptr && inner.label.empty() &&
           std::ranges::any_of(core[slot::kResults].kids,
                               [&](const Node& each) { return same_name(each.label, inner.text); });
  };
  if (node.is_expression() && !any_node(node, is_window_or_alias)) {
    // A term of ORDER BY that the analysis has skipped repeats a result.
    if (!node.is(Kind::literal) && at(node).scope != nullptr) parts.push_back(node);
    return true;
  }
  if (is_opaque(node) || node.is(Kind::select)) return false;
  return std::ranges::all_of(node.kids,
                             [&](const Node& kid) { return add_window_free_parts(kid, core, parts); });
}

void Collector::of_window(const Node& call, const Node& core) {
  const Node window = window_of(call, core);
  const Terms partition = terms(window[slot::kPartitionBy]);
  if (tells_peers_apart(call, core)) {
    const Terms keys = joined(partition, terms(window[slot::kWindowOrder]));
    demand_of_input(core, true, Demand::keys_unique, kPeers, keys);

    // Peers that are alike in all that the query reads can trade places, unless two windows sort them
    // separately.
    const Node& select = *at(core).parent;
    const Node& whole = select.is(Kind::select) ? select : core;
    const bool has_rival = any_node(whole, [&](const Node& other) {
      return is_window_call(other) && core_of(other) == &core && tells_peers_apart(other, core) &&
             window_of(other, core) != window;
    });
    std::vector<Node> read;
    const auto add = [&](const Node& part) { return add_window_free_parts(part, core, read); };
    if (!has_rival && add(core[slot::kResults]) &&
        std::ranges::all_of(std::span(core.kids).subspan(slot::kWindows), add) &&
        (&whole == &core || add(select[slot::kOrderBy])) &&
        (has_sorts() || !contains(list(read), Kind::star))) {
      demand_of_input(core, true, Demand::keys_decide, kPeers, keys, std::move(read));
      join_last_two();
    }
  }
  // A filter on a partition's key may run before the window does.
  if (!are_plain(partition)) demand_of_input(core, true, Demand::keys_decide, kTies, partition);
}

}  // namespace emifuzz::mutators::sql
