#include "mutators/sql/generate/generator.h"

namespace emifuzz::mutators::sql {

Node AggregateGenerator::aggregate(const Visible& visible) {
  // An aggregate over outer columns alone would belong to the outer query.
  const Visible own{visible.columns, visible.paths};
  const bool orders = dialect_.has(OptionalSyntax::aggregate_order);
  Role role = random_.one_of({Role::counting, Role::extreme, Role::extreme, Role::extreme, Role::summing});
  if (role == Role::summing && policy_.integers_only && percent(70)) role = Role::extreme;
  if (percent(orders ? 14 : 2) && !policy_.integers_only) role = Role::collecting;
  Node node = expressions().any_call(role, own, 1);
  std::vector<Node>& arguments = node[slot::kArguments].kids;
  if (arguments.size() == 1 && !arguments[0].is(Kind::star) && percent(18)) node.label = "DISTINCT";
  if (role == Role::collecting && orders &&
      (generation_.orders_aggregates_by_constants || contains(arguments[0], Kind::column))) {
    node[slot::kArgumentOrder] = list_of();
    if (node.label.empty() && percent(50))
      node[slot::kArgumentOrder].kids.push_back(expressions().ordering(expressions().operand(own, 0)));
    node[slot::kArgumentOrder].kids.push_back(
        expressions().ordering(arguments[node.text == "json_group_object" ? 1 : 0]));
  }
  if (arguments.empty()) arguments.push_back(make(Kind::star));
  if (dialect_.has(OptionalSyntax::aggregate_filter) && percent(12))
    node[slot::kFilter] = predicates().predicate(own, 0);
  return node;
}

Node AggregateGenerator::frame(bool one_key) {
  const bool has_groups = dialect_.has(OptionalSyntax::window_groups);
  const std::string_view unit = has_groups ? one_of({"ROWS", "RANGE", "GROUPS"}) : one_of({"ROWS", "RANGE"});
  const bool distances = unit != "RANGE" || ((has_groups || has_sorts()) && one_key);
  // Positions run from 0, UNBOUNDED PRECEDING, to 4, UNBOUNDED FOLLOWING. A frame may not end before it
  // starts.
  const auto bound = [&](int position) {
    if (position == 0 || position == 4)
      return make(Kind::bound, position == 0 ? "UNBOUNDED PRECEDING" : "UNBOUNDED FOLLOWING");
    if (position == 2 || !distances) return make(Kind::bound, "CURRENT ROW");
    const bool is_far = unit != "RANGE" && policy_.extremes > 0 && percent(15);
    return make(
        Kind::bound, position == 1 ? "PRECEDING" : "FOLLOWING",
        integer(is_far ? random_.one_of<std::int64_t>({INT32_MAX, INT64_MAX}) : random_.between(0, 2)));
  };
  const int start = random_.between(0, 3);
  Node node = make(Kind::frame, unit, bound(start));
  node[1] = bound(random_.between(std::max(start, 1), 4));
  if (has_groups && percent(20))
    node.label = one_of({"EXCLUDE CURRENT ROW", "EXCLUDE GROUP", "EXCLUDE TIES"});
  return node;
}

/// Returns the call without its window.
Node AggregateGenerator::window_function(const Visible& own) {
  if (dialect_.has(OptionalSyntax::any_windowed_aggregate) && percent(30)) {
    Node node = aggregate(own);
    if (node.label.empty() && percent(50)) node[slot::kArgumentOrder] = {};
    return node;
  }
  const Role role = random_.one_of({Role::counting, Role::extreme, Role::extreme, Role::summing,
                                    Role::ranking, Role::positional, Role::positional});
  Node node = expressions().any_call(role, own, 0);
  if (node.text == "count" && !node[slot::kArguments].present())
    node[slot::kArguments] = list_of(make(Kind::star));
  // The first windows of SQLite took FILTER before its aggregates did.
  if (is_aggregate(role) && (!has_sorts() || dialect_.has(OptionalSyntax::aggregate_filter)) && percent(12))
    node[slot::kFilter] = predicates().predicate(own, 0);
  const bool takes_a_value = node.text == "lag" || node.text == "lead" || node.text.ends_with("_value");
  if (takes_a_value && dialect_.has(OptionalSyntax::ignore_nulls) && percent(30))
    node.set(slot::Extra::null_treatment, make(Kind::keyword, "IGNORE NULLS"));
  return node;
}

Node AggregateGenerator::window_call(const Visible& visible) {
  const Visible own{visible.columns, visible.paths};
  Node node = window_function(own);
  const Role role = role_of(node).value_or(Role::positional);
  Node window = make(Kind::window, "", list_of(), list_of());
  std::vector<Node>& keys = window[slot::kWindowOrder].kids;
  for (int count = random_.one_of({0, 1, 1, 2}); count > 0; --count)
    window[slot::kPartitionBy].kids.push_back(expressions().operand(own, 0));
  for (int count = random_.one_of({0, 1, 1, 2}); count > 0; --count)
    keys.push_back(expressions().ordering(expressions().operand(own, 0)));
  if (percent(45))
    window[slot::kFrame] = frame(
        keys.size() == 1 && common_sort(expressions().sort_of(keys[0][0], own), Sort::real) == Sort::real);
  if (!generation_.has_unordered_groups_frames && keys.empty() &&
      window[slot::kFrame].is(Kind::frame, "GROUPS"))
    window[slot::kFrame].text = "ROWS";
  const bool collects_in_order = role == Role::collecting && !node[slot::kArgumentOrder].present();
  if (role == Role::positional || collects_in_order || window[slot::kFrame].is(Kind::frame, "ROWS")) {
    // These functions and frames see the order of peers, so more keys leave fewer peers.
    if (window[slot::kFrame].is(Kind::frame, "RANGE")) window[slot::kFrame] = {};
    for (const Reference& reference : own.columns) {
      if (keys.size() < 5) keys.push_back(expressions().ordering(reference.column));
    }
  }
  if (role >= Role::ranking && !generation_.ranks_over_any_window) {
    if (!node.text.ends_with("_value")) window[slot::kFrame] = {};
    if (keys.empty()) keys.push_back(expressions().ordering(expressions().any_column(own)));
  }
  node[slot::kOver] = std::move(window);
  return node;
}

}  // namespace emifuzz::mutators::sql
