#include "mutators/sql/generate/generator.h"

namespace emifuzz::mutators::sql {

Node Generator::value(Sort sort) {
  if (!is_typed()) return values_.any(random_);
  return values_.of_sort(sort == Sort::any ? any_sort() : sort, random_);
}

Node Generator::any_column(const Visible& visible) {
  const Visible* level = &visible;
  while (level->outer != nullptr && (level->columns.empty() || percent(15))) level = level->outer;
  if (level->columns.empty()) return value();
  const Node& chosen = random_.pick(level->columns).column;
  // From further out, a name without a qualifier would be caught by the tables in between.
  return level != &visible && chosen.label.empty() ? level->columns.front().column : chosen;
}

Node Generator::maybe_collated(Node expression) {
  return percent(policy_.collate_operator) ? make(Kind::collate, any_collation(), std::move(expression))
                                           : expression;
}

Node Generator::operand(const Visible& visible, int depth) {
  if (is_typed()) return operand_of(Sort::any, visible, depth);
  if (!visible.paths.empty() && percent(22)) return random_.pick(random_.pick(visible.paths).terms);
  if (depth > 0 && percent(if_subquery(policy_.scalar_subquery))) return scalar_subquery(visible, depth);
  if (depth > 0 && percent(policy_.computed)) return maybe_collated(computed(visible, depth));
  return maybe_collated(percent(5) ? value() : any_column(visible));
}

/// The other side of a comparison, or a further argument: mostly a constant.
Node Generator::comparand(const Visible& visible, int depth, Sort sort) {
  if (percent(42)) return operand_of(sort, visible, depth);
  if (depth > 0 && percent(policy_.computed / 3))
    return is_typed() ? computed_of(sort, {}, 1) : computed({}, 1);
  return maybe_collated(value(sort));
}

Node Generator::computed(const Visible& visible, int depth) {
  if (is_typed()) return computed_of(Sort::any, visible, depth);
  return choose({{18, &Generator::arithmetic},
                 {10, &Generator::signed_operand},
                 {16, &Generator::cast},
                 {10, &Generator::case_of},
                 {14, &Generator::null_handler},
                 {14, &Generator::scalar_call},
                 {16, &Generator::predicate},
                 {policy_.library_functions, &Generator::library_call}},
                visible, depth - 1);
}

Node Generator::arithmetic(const Visible& visible, int depth) {
  Node left = operand(visible, depth);
  const std::string_view op = one_of({"+", "+", "-", "-", "*", "/", "%", "||", "||", "&", "|", "<<", ">>"});
  return binary(std::move(left), op, comparand(visible, depth));
}

Node Generator::signed_operand(const Visible& visible, int depth) {
  const std::string_view sign = one_of({"+", "+", "+", "-", "-", "~"});
  return make(Kind::unary, sign, operand(visible, depth));
}

Node Generator::cast(const Visible& visible, int depth) {
  const std::string_view type = one_of({"INT", "TEXT", "TEXT", "REAL", "REAL", "NUMERIC", "BLOB"});
  return make(Kind::cast, type, operand(visible, depth));
}

Node Generator::case_of(const Visible& visible, int depth) {
  const bool simple = percent(30);
  Node node = make(Kind::case_of, "", simple ? operand(visible, depth) : Node(), make(Kind::words));
  for (int count = percent(20) ? 2 : 1; count > 0; --count) {
    Node condition = simple ? comparand(visible, depth) : predicate(visible, depth);
    node[slot::kBranches].kids.push_back(
        make(Kind::when, "", std::move(condition), comparand(visible, depth)));
  }
  if (percent(60)) node[slot::kElse] = comparand(visible, depth);
  return node;
}

Node Generator::null_handler(const Visible& visible, int depth) {
  const std::string_view name = one_of({"coalesce", "coalesce", "ifnull", "nullif", "min", "max"});
  Node first = operand(visible, depth);
  return call(name, std::move(first), comparand(visible, depth));
}

Node Generator::scalar_call(const Visible& visible, int depth) {
  // These show the type and the exact bytes that a plan has given a value.
  if (percent(35)) {
    const std::string_view name = one_of({"typeof", "quote", "length", "lower", "upper"});
    return call(name, operand(visible, depth));
  }
  return call_of(random_.pick(dialect_.functions(Role::scalar)), visible, depth);
}

Node Generator::library_call(const Visible& visible, int depth) {
  const Role role = random_.one_of({Role::math, Role::date, Role::json, Role::json, Role::json_builder});
  if (dialect_.functions(role).empty()) return scalar_call(visible, depth);
  if (role == Role::json && dialect_.has(Feature::json_arrows) && percent(30)) {
    Node document = argument('j', visible, depth);
    const std::string_view arrow = one_of({"->", "->>"});
    return binary(std::move(document), arrow, argument('p', visible, depth));
  }
  return call_of(random_.pick(dialect_.functions(role)), visible, depth);
}

Node Generator::call_of(const Function& function, const Visible& visible, int depth) {
  Node node = call(function.name);
  for (const char sort : function.arguments)
    node[slot::kArguments].kids.push_back(argument(sort, visible, depth));
  return node;
}

Node Generator::any_call(Role role, const Visible& visible, int depth) {
  if (!is_typed()) return call_of(random_.pick(dialect_.functions(role)), visible, depth);
  std::vector<const Form*> fitting;
  for (const Form& form : dialect_.forms())
    if (form.role == role) fitting.push_back(&form);
  // Mostly one that can read a column.
  for (int tries = 4;; --tries) {
    Node made = filled(*random_.pick(fitting), visible, depth);
    if (tries == 0 || contains(made, Kind::column) || !contains(made, Kind::literal)) return made;
  }
}

Node Generator::argument(char sort, const Visible& visible, int depth) {
  switch (sort) {
    case 'i': return integer(random_.between(-2, 3));
    case 'n': return integer(random_.between(1, 3));
    case 'q': return literal(one_of({"0.0", "0.01", "0.5", "1.0"}));
    case 'r': return make(Kind::cast, "NUMERIC", operand(visible, depth));
    case 'k': return string_literal(one_of({"a", "b"}));
    case 'd':
      return percent(70) ? operand(visible, depth)
                         : string_literal(one_of({"2020-02-29", "1999-12-31 23:59:59", "12:00"}));
    case 'm':
      return string_literal(one_of({"+1 day", "-13 months", "start of month", "weekday 3", "unixepoch",
                                    "auto", "julianday", "subsec", "floor", "-1:30", "+0001-02-03"}));
    case 't': return string_literal(one_of({"%Y", "%j", "%s", "%H:%M", "%w"}));
    case 'f': return string_literal(one_of({"%d", "%s", "%.2f", "%5s", "%q"}));
    case 'p': return string_literal(one_of({"$", "$[0]", "$[1]", "$.a"}));
    case 'j':
      if (percent(35))
        return string_literal(one_of({"[1,\"a\",null]", "{\"a\":1.0}", "[[1],{\"a\":\"1\"}]", "1"}));
      return percent(60) ? call("json_array", any_column(visible), integer(1))
                         : call("json_object", string_literal("a"), any_column(visible));
    default: return operand(visible, depth);
  }
}

Node Generator::aggregate(const Visible& visible) {
  // Over outer columns alone it would belong to the outer query.
  const Visible own{visible.columns, visible.paths};
  const bool orders = dialect_.has(Feature::aggregate_order);
  Role role = random_.one_of({Role::counting, Role::extreme, Role::extreme, Role::extreme, Role::summing});
  if (role == Role::summing && policy_.integers_only && percent(70)) role = Role::extreme;
  if (percent(orders ? 14 : 2) && !policy_.integers_only) role = Role::collecting;
  Node node = any_call(role, own, 1);
  std::vector<Node>& arguments = node[slot::kArguments].kids;
  if (arguments.size() == 1 && !arguments[0].is(Kind::star) && percent(18)) node.label = "DISTINCT";
  if (role == Role::collecting && orders && (!is_typed() || contains(arguments[0], Kind::column))) {
    node[slot::kArgumentOrder] = list_of();
    if (node.label.empty() && percent(50))
      node[slot::kArgumentOrder].kids.push_back(ordering(operand(own, 0)));
    node[slot::kArgumentOrder].kids.push_back(ordering(arguments[node.text == "json_group_object" ? 1 : 0]));
  }
  if (arguments.empty()) arguments.push_back(make(Kind::star));
  if (dialect_.has(Feature::aggregate_filter) && percent(12)) node[slot::kFilter] = predicate(own, 0);
  return node;
}

Node Generator::ordering(Node term) {
  Node node = make(Kind::ordering, percent(35) ? "DESC" : "", std::move(term));
  if (dialect_.has(Feature::nulls_order) && percent(15)) node.label = one_of({"NULLS FIRST", "NULLS LAST"});
  return node;
}

Node Generator::frame(bool one_key) {
  const bool modern = dialect_.has(Feature::window_groups);
  const std::string_view unit = modern ? one_of({"ROWS", "RANGE", "GROUPS"}) : one_of({"ROWS", "RANGE"});
  const bool distances = unit != "RANGE" || (modern && one_key);
  // Positions from 0, UNBOUNDED PRECEDING, to 4, UNBOUNDED FOLLOWING. A frame may not end before it starts.
  const auto bound = [&](int position) {
    if (position == 0 || position == 4)
      return make(Kind::bound, position == 0 ? "UNBOUNDED PRECEDING" : "UNBOUNDED FOLLOWING");
    if (position == 2 || !distances) return make(Kind::bound, "CURRENT ROW");
    return make(Kind::bound, position == 1 ? "PRECEDING" : "FOLLOWING", integer(random_.between(0, 2)));
  };
  const int start = random_.between(0, 3);
  Node node = make(Kind::frame, unit, bound(start));
  node[1] = bound(random_.between(std::max(start, 1), 4));
  if (modern && percent(20)) node.label = one_of({"EXCLUDE CURRENT ROW", "EXCLUDE GROUP", "EXCLUDE TIES"});
  return node;
}

Node Generator::window_call(const Visible& visible, int /*depth*/) {
  const Visible own{visible.columns, visible.paths};
  const Role role = random_.one_of({Role::counting, Role::extreme, Role::extreme, Role::summing,
                                    Role::ranking, Role::positional, Role::positional});
  Node node = any_call(role, own, 0);
  if (node.text == "count" && !node[slot::kArguments].present())
    node[slot::kArguments] = list_of(make(Kind::star));
  if (is_aggregate(role) && percent(12)) node[slot::kFilter] = predicate(own, 0);
  Node window = make(Kind::window, "", list_of(), list_of());
  std::vector<Node>& keys = window[slot::kWindowOrder].kids;
  for (int count = random_.one_of({0, 1, 1, 2}); count > 0; --count)
    window[slot::kPartitionBy].kids.push_back(operand(own, 0));
  for (int count = random_.one_of({0, 1, 1, 2}); count > 0; --count)
    keys.push_back(ordering(operand(own, 0)));
  if (percent(45))
    window[slot::kFrame] =
        frame(keys.size() == 1 && common_sort(sort_of(keys[0][0], own), Sort::real) == Sort::real);
  if (is_typed() && keys.empty() && window[slot::kFrame].is(Kind::frame, "GROUPS"))
    window[slot::kFrame].text = "ROWS";
  if (role == Role::positional || window[slot::kFrame].is(Kind::frame, "ROWS")) {
    // These see the order of peers, so leave as few peers as may be.
    if (window[slot::kFrame].is(Kind::frame, "RANGE")) window[slot::kFrame] = {};
    for (const Reference& reference : own.columns) {
      if (keys.size() < 5) keys.push_back(ordering(reference.column));
    }
  }
  node[slot::kOver] = std::move(window);
  return node;
}

Node Generator::scalar_subquery(const Visible& visible, int /*depth*/) {
  return make(Kind::subquery, "", subquery({.outer = &visible, .width = 1, .one_row = true}).tree);
}

}  // namespace emifuzz::mutators::sql
