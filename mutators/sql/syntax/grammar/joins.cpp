#include "mutators/sql/syntax/grammar/grammar.h"

namespace emifuzz::mutators::sql {

/// In the standard, a comma binds less tightly than JOIN. In SQLite it is one of the joins.
Node Grammar::from() {
  const Level level(*this);
  Node left = joins();
  for (int links = 1; accept(","); ++links) {
    left = make(Kind::join, ",", std::move(left), joins());
    check_chain(left, links);
  }
  return left;
}

Node Grammar::joins() {
  Node left = any_from_item();
  for (int links = 1;; ++links) {
    const std::string op = join_operator();
    if (op.empty()) return left;
    left = make(Kind::join, op, std::move(left), any_from_item());
    left[slot::kOn] = after("ON", &Grammar::condition);
    if (accept("USING")) left[slot::kUsing] = list_in_parentheses(&Grammar::name);
    check_chain(left, links);
  }
}

/// Returns the operator without OUTER and INNER, or an empty string if no join comes next.
std::string Grammar::join_operator() {
  if (!syntax_.is_open_ended && accept(",")) return ",";
  if (syntax_.has_hints && accept("STRAIGHT_JOIN")) return "STRAIGHT_JOIN";
  const std::size_t first = at_;
  std::string op;
  const auto take = [&](std::initializer_list<std::string_view> words) {
    if (const std::string_view word = accept_any(words); !word.empty()) op.append(word).append(" ");
  };
  take({"NATURAL", "ASOF", "POSITIONAL"});
  take({"LEFT", "RIGHT", "FULL", "CROSS"});
  accept_any({"INNER", "OUTER"});
  take({"SEMI", "ANTI"});
  if (at_ == first && !peek().is("JOIN")) return "";
  expect("JOIN");
  return op + "JOIN";
}

Node Grammar::from_item() {
  // Before a function, the word changes nothing.
  const bool is_lateral = peek(peek(1).is("(") ? 1 : 2).is("(") && accept("LATERAL");
  if (accept("(")) {
    const bool of_query = is_lateral || at_query();
    Node inner = of_query ? any_select() : from();
    expect(")");
    return of_query ? with_aliases(make(Kind::derived, is_lateral ? "LATERAL" : "", std::move(inner)))
                    : inner;
  }
  if (!at_name() && accept("ONLY")) {
    Node node = table_with_alias();
    node.set(slot::Extra::modifier, make(Kind::keyword, "ONLY"));
    return node;
  }
  return peek(1).is("(") ? table_call() : table_with_alias();
}

Node Grammar::table_call() {
  Node node = make(Kind::table_call, identifier());
  if (!accept("( )")) node[0] = list_in_parentheses(&Grammar::item);
  if (accept("WITH ORDINALITY")) node.set(slot::Extra::modifier, make(Kind::keyword, "WITH ORDINALITY"));
  return with_aliases(std::move(node));
}

Node Grammar::with_aliases(Node item) {
  item.label = alias();
  if (syntax_.is_open_ended && !item.label.empty())
    item.set(slot::Extra::column_aliases, optional_list_in_parentheses(&Grammar::name));
  return item;
}

Node Grammar::table_name() {
  const std::string first = identifier();
  return accept(".") ? make(Kind::table, identifier(), make(Kind::name, first)) : table(first);
}

Node Grammar::table_with_alias() {
  Node node = with_aliases(table_name());
  if (accept("NOT INDEXED")) {
    node[1] = make(Kind::keyword, "NOT INDEXED");
  } else if (accept("INDEXED BY")) {
    node[1] = make(Kind::indexed_by, identifier());
  }
  const std::size_t first = at_;
  while (syntax_.has_hints && peek().is_any({"USE", "FORCE", "IGNORE"})) {
    while (!peek().is("(")) advance();
    skip_group();
    node[1] = make(Kind::keyword, text_since(first));
  }
  return node;
}

}  // namespace emifuzz::mutators::sql
