#include "mutators/sql/syntax/grammar/grammar.h"

namespace emifuzz::mutators::sql {

bool Grammar::at_query() const { return peek().is("SELECT") || peek().is("VALUES") || peek().is("WITH"); }

Node Grammar::select() {
  const Level level(*this);
  return select_after(with_clause());
}

Node Grammar::select_after(Node with) {
  Node body = arm();
  for (int links = 1;; ++links) {
    const std::string_view op = accept_any({"UNION ALL", "UNION", "INTERSECT", "EXCEPT"});
    if (op.empty()) break;
    body = make(Kind::compound, op, std::move(body), arm());
    check_chain(body, links);
  }
  Node node = make(Kind::select, "", std::move(with), std::move(body));
  node[slot::kOrderBy] = list_after("ORDER BY", &Grammar::ordering);
  const bool has_limit = accept("LIMIT");
  if (!has_limit && (!peek().is("OFFSET") || at_name())) return node;
  node[slot::kLimit] = !has_limit      ? labelled(literal("ALL"), kUnwritten)
                       : accept("ALL") ? literal("ALL")
                                       : expression();
  if (accept(",")) {
    node[slot::kOffset] = std::exchange(node[slot::kLimit], expression());
  } else {
    node[slot::kOffset] = after("OFFSET", &Grammar::expression);
  }
  return node;
}

Node Grammar::with_clause() {
  if (!accept("WITH")) return {};
  const std::string_view recursive = accept_any({"RECURSIVE"});
  return make_from(Kind::with, recursive, comma_list(&Grammar::cte).kids);
}

Node Grammar::cte() {
  Node node = make(Kind::cte, identifier());
  node[0] = optional_list_in_parentheses(&Grammar::name);
  expect("AS");
  node.label = accept_any({"MATERIALIZED", "NOT MATERIALIZED"});
  node[1] = in_parentheses(&Grammar::select);
  return node;
}

Node Grammar::arm() {
  if (accept("VALUES")) return make_from(Kind::values, "", comma_list(&Grammar::values_row).kids);
  expect("SELECT");
  Node node = make(Kind::core, accept_any({"DISTINCT", "ALL"}) == "DISTINCT" ? "DISTINCT" : "");
  node[slot::kResults] = comma_list(&Grammar::result_column);
  node[slot::kFrom] = after("FROM", &Grammar::from);
  node[slot::kWhere] = after("WHERE", &Grammar::expression);
  node[slot::kGroupBy] = list_after("GROUP BY", &Grammar::group_term);
  node[slot::kHaving] = after("HAVING", &Grammar::expression);
  node[slot::kWindows] = list_after("WINDOW", &Grammar::named_window);
  return node;
}

Node Grammar::values_row() {
  return make_from(Kind::row, "", list_in_parentheses(&Grammar::expression).kids);
}

Node Grammar::result_column() {
  if (accept("*")) return make(Kind::star);
  if (peek(1).is(".") && peek(2).is("*")) {
    Node star = labelled(make(Kind::star), identifier());
    expect(". *");
    return star;
  }
  Node value = expression();
  return result(std::move(value), alias());
}

Node Grammar::group_term() {
  // These look like calls, and are grouping sets.
  if ((peek().is("ROLLUP") || peek().is("CUBE")) && peek(1).is("(")) throw Unknown();
  return expression();
}

Node Grammar::named_window() {
  const std::string window_name = identifier();
  expect("AS");
  return make(Kind::named_window, window_name, window());
}

std::string Grammar::alias() {
  const bool bare = (at_name() && !peek().is("WINDOW")) || peek().kind == TokenKind::string;
  return bare || accept("AS") ? identifier() : "";
}

Node Grammar::from() {
  const Level level(*this);
  Node left = from_item();
  for (int links = 1;; ++links) {
    const std::string op = join_operator();
    if (op.empty()) return left;
    left = make(Kind::join, op, std::move(left), from_item());
    left[slot::kOn] = after("ON", &Grammar::expression);
    if (accept("USING")) left[slot::kUsing] = list_in_parentheses(&Grammar::name);
    check_chain(left, links);
  }
}

/// Returns the operator without OUTER and INNER, or an empty string if no join comes next.
std::string Grammar::join_operator() {
  if (accept(",")) return ",";
  std::string op = accept("NATURAL") ? "NATURAL " : "";
  const std::string_view side = accept_any({"LEFT", "RIGHT", "FULL", "CROSS", "INNER"});
  if (op.empty() && side.empty() && !peek().is("JOIN")) return "";
  if (!side.empty() && side != "INNER") op.append(side).append(" ");
  if (side == "LEFT" || side == "RIGHT" || side == "FULL") accept("OUTER");
  expect("JOIN");
  return op + "JOIN";
}

Node Grammar::from_item() {
  if (peek().is("LATERAL") && peek(1).is("(")) {
    Node node = make(Kind::derived, upper(advance().text));
    node[0] = in_parentheses(&Grammar::select);
    return labelled(std::move(node), alias());
  }
  if (accept("(")) {
    const bool of_query = at_query();
    Node inner = of_query ? select() : from();
    expect(")");
    return of_query ? derived(std::move(inner), alias()) : inner;
  }
  if (!peek(1).is("(")) return table_with_alias();
  Node node = make(Kind::table_call, identifier());
  if (!accept("( )")) node[0] = list_in_parentheses(&Grammar::expression);
  return labelled(std::move(node), alias());
}

Node Grammar::table_name() {
  const std::string first = identifier();
  return accept(".") ? make(Kind::table, identifier(), make(Kind::name, first)) : table(first);
}

Node Grammar::table_with_alias() {
  Node node = table_name();
  node.label = alias();
  if (accept("NOT INDEXED")) {
    node[1] = make(Kind::keyword, "NOT INDEXED");
  } else if (accept("INDEXED BY")) {
    node[1] = make(Kind::indexed_by, identifier());
  }
  return node;
}

}  // namespace emifuzz::mutators::sql
