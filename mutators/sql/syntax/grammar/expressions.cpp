#include <algorithm>

#include "mutators/sql/syntax/grammar/grammar.h"

namespace emifuzz::mutators::sql {
namespace {

/// IS does not count, as it binds no tighter than a comparison in any engine.
bool starts_a_comparison(const Token& first, const Token& second) {
  const Token& word = first.is("NOT") ? second : first;
  return (first.kind == TokenKind::symbol && is_comparison_operator(first.text)) || word.is("IN") ||
         word.is("BETWEEN") || word.is("LIKE") || word.is("ILIKE") || word.is("GLOB");
}

}  // namespace

Node Grammar::expression() { return expression_above(0); }

Node Grammar::expression_above(int precedence) {
  const Level level(*this);
  Node left = prefixed();
  for (int links = 1; extend(left, precedence); ++links) {
    check_chain(left, links);
    if (!syntax_.chains_comparisons && compares(left) && starts_a_comparison(peek(), peek(1)))
      throw Unknown();
  }
  return left;
}

/// Applies the next operator to `left`, if it binds tighter than `precedence`.
bool Grammar::extend(Node& left, int precedence) {
  if (peek().is(",") || peek().is(")")) return false;
  if (accept("::")) {
    left = make(Kind::cast, standard_type_name(), std::move(left));
    return true;
  }
  const auto op = std::ranges::find_if(
      syntax_.operators, [&next = peek()](const Operator& each) { return next.is(each.spelling); });
  const bool is_listed = op != syntax_.operators.end();
  // The arrow of a named argument is no operator.
  if (is_listed || (peek().kind == TokenKind::symbol && !peek().is("=>") &&
                    mentions(syntax_.operator_letters, peek().text.substr(0, 1)))) {
    const Operator next = is_listed ? *op : Operator{peek().text, syntax_.other_precedence};
    if (next.precedence <= precedence) return false;
    advance();
    if (const auto quantifier = accept_any({"ANY (", "SOME (", "ALL ("}); !quantifier.empty()) {
      if (!at_query()) throw Unknown();
      left = make(Kind::in_query, std::string(next.meaning) + (quantifier == "ALL (" ? " ALL" : " ANY"),
                  std::move(left), any_select());
      expect(")");
    } else {
      left = binary(std::move(left), next.meaning, expression_above(next.precedence));
    }
    return true;
  }
  if (precedence < kCollatePrecedence && accept("COLLATE")) {
    left = make(Kind::collate, collation_name(), std::move(left));
    return true;
  }
  return precedence < syntax_.test_precedence && extend_by_word(left);
}

bool Grammar::extend_by_word(Node& left) {
  const auto operand = [&] { return expression_above(syntax_.test_precedence); };
  if (const auto is = accept_any({"IS NOT DISTINCT FROM", "IS DISTINCT FROM", "IS NOT", "IS"}); !is.empty()) {
    if (syntax_.is_open_ended && peek().is_any({"UNKNOWN", "JSON", "DOCUMENT", "NORMALIZED", "OF"}))
      throw Unknown();
    left = binary(std::move(left), is, operand());
  } else if (const auto in = accept_any({"IN", "NOT IN"}); !in.empty()) {
    left = in_tail(std::move(left), in);
  } else if (const auto test = accept_any({"ISNULL", "NOTNULL", "NOT NULL"}); !test.empty()) {
    left = make(Kind::postfix, test, std::move(left));
  } else if (const auto range = accept_any({"BETWEEN", "NOT BETWEEN"}); !range.empty()) {
    Node low = expression_above(syntax_.not_precedence);
    expect("AND");
    left = make(Kind::between, range, std::move(left), std::move(low), operand());
  } else if (const auto like = accept_any({"LIKE", "NOT LIKE", "ILIKE", "NOT ILIKE", "GLOB", "NOT GLOB",
                                           "MATCH", "NOT MATCH", "REGEXP", "NOT REGEXP"});
             !like.empty()) {
    left = make(Kind::like, like, std::move(left), operand());
    if (accept("ESCAPE")) left[2] = operand();
  } else {
    return false;
  }
  return true;
}

Node Grammar::in_tail(Node left, std::string_view op) {
  if (syntax_.is_open_ended && !peek().is("(")) throw Unknown();
  if (!accept("(")) return make(Kind::in_query, op, std::move(left), select_all(table_name()));
  if (accept(")")) return make(Kind::in_list, op, std::move(left), list_of());
  const bool of_query = at_query();
  Node right = of_query ? any_select() : comma_list(&Grammar::item);
  expect(")");
  return make(of_query ? Kind::in_query : Kind::in_list, op, std::move(left), std::move(right));
}

Node Grammar::prefixed() {
  if (accept("NOT")) return negation(expression_above(syntax_.not_precedence));
  // How tightly ~ binds differs between the other languages.
  const std::string_view sign = syntax_.is_open_ended ? accept_any({"-", "+"}) : accept_any({"-", "+", "~"});
  if (const std::size_t first = at_; sign.empty()) return with_selectors(first, primary());
  if (sign == "-" && peek().kind == TokenKind::number && !peek(1).is("::"))
    return literal("-" + std::string(advance().text));
  return make(Kind::unary, sign, expression_above(kSignPrecedence));
}

/// Reads any subscripts, fields and chained calls after a value that began at `first`.
Node Grammar::with_selectors(std::size_t first, Node value) {
  if (!syntax_.is_open_ended || !peek().is_any({"[", "."})) return value;
  while (peek().is_any({"[", "."})) {
    if (accept(".") && peek(1).is("(")) {
      function_call();
    } else {
      skip_group();
    }
  }
  return opaque_since(first);
}

/// Reads a literal such as INTERVAL '1' DAY, which keeps its text unless it is a date.
Node Grammar::typed_literal() {
  const std::size_t first = at_;
  if (const std::string_view type = accept_any({"DATE", "TIMESTAMP"});
      !type.empty() && peek().kind == TokenKind::string)
    return labelled(make(Kind::cast, type, primary()), syntax_.has_date_literals ? kUnwritten : "");
  at_ = first;
  if (accept("INTERVAL")) {
    skip_group();
    accept_interval_fields();
  } else if (standard_type_name(); advance().kind != TokenKind::string) {
    throw Unknown();
  }
  return tokens_[first + 1].is("(") ? opaque_since(first) : literal(text_since(first));
}

Node Grammar::primary() {
  switch (peek().kind) {
    case TokenKind::string:
      if (!peek().text.starts_with('\'') || !peek().escapes.empty())
        return string_literal(advance().unquoted());
      [[fallthrough]];
    case TokenKind::number:
    case TokenKind::blob: return literal(advance().text);
    case TokenKind::parameter: return make(Kind::parameter, advance().text);
    default: break;
  }
  if (peek().is("(")) return parenthesised();
  if (const auto word =
          accept_any({"NULL", "TRUE", "FALSE", "CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP"});
      !word.empty()) {
    return literal(word);
  }
  if (accept("CASE")) return case_expression();
  if (accept("EXISTS")) return make(Kind::exists, "", in_parentheses(&Grammar::any_select));
  if (const auto word = accept_any({"CAST (", "TRY_CAST ("}); !word.empty()) {
    Node operand = expression();
    expect("AS");
    Node cast = make(Kind::cast, type_name(), std::move(operand));
    expect(")");
    return labelled(std::move(cast), word == "CAST (" ? "" : "TRY_");
  }
  if (syntax_.is_open_ended) {
    if (peek(1).is("(") && accept("ARRAY"))
      return labelled(make(Kind::subquery, "", in_parentheses(&Grammar::any_select)), "ARRAY");
    if (const std::size_t first = at_;
        accept("ARRAY") || peek().is_any({"[", "{"}) || (peek(1).is("{") && accept("MAP"))) {
      skip_group();
      return opaque_since(first);
    }
    if (peek(1).kind == TokenKind::string ||
        (peek().is("INTERVAL") && (peek(1).kind == TokenKind::number || peek(1).is("("))) ||
        (peek().is_any({"TIME", "TIMESTAMP"}) && peek(1).is_any({"WITH", "WITHOUT"})))
      return typed_literal();
    if (peek().is_any({"LEFT", "RIGHT", "COLUMNS", "MOD"}) && peek(1).is("(")) return function_call();
  }
  if (peek().kind == TokenKind::word && peek(1).is("(") && at_name()) return function_call();
  return column_reference();
}

Node Grammar::column_reference() {
  const std::string first = identifier();
  // A longer name, or that of a function, is left to `with_selectors`.
  if ((syntax_.is_open_ended && peek(2).is_any({".", "("})) || !accept(".")) return column("", first);
  const std::string second = identifier();
  if (!accept(".")) return column(first, second);
  named_with_schema_.push_back(second);
  return column(second, identifier());
}

Node Grammar::parenthesised() {
  expect("(");
  Node inner = at_query() ? make(Kind::subquery, "", any_select()) : comma_list(&Grammar::item);
  expect(")");
  if (inner.is(Kind::subquery)) return inner;
  if (inner.kids.size() == 1) return std::move(inner[0]);
  inner.kind = Kind::row;
  return inner;
}

Node Grammar::case_expression() {
  Node node = make(Kind::case_of, "", peek().is("WHEN") ? Node() : expression(), make(Kind::words));
  if (!peek().is("WHEN")) throw Unknown();
  while (accept("WHEN")) {
    Node condition = expression();
    expect("THEN");
    node[slot::kBranches].kids.push_back(make(Kind::when, "", std::move(condition), expression()));
  }
  node[slot::kElse] = after("ELSE", &Grammar::expression);
  expect("END");
  return node;
}

Node Grammar::function_call() {
  Node node = call(lower(advance().text));
  expect("(");
  if (accept_any({"DISTINCT", "ALL"}) == "DISTINCT") node.label = "DISTINCT";
  if (peek(1).is(")") && accept("*")) {
    node[slot::kArguments] = list_of(make(Kind::star));
  } else if (!peek().is(")")) {
    node[slot::kArguments] = comma_list(&Grammar::argument);
    node[slot::kArgumentOrder] = list_after("ORDER BY", &Grammar::ordering);
    if (const auto nulls = accept_any({"IGNORE NULLS", "RESPECT NULLS"}); !nulls.empty())
      node.set(slot::Extra::null_treatment, make(Kind::keyword, nulls));
    if (const std::size_t first = at_; accept("SEPARATOR")) {
      advance();
      node.set(slot::Extra::null_treatment, make(Kind::keyword, text_since(first)));
    }
  }
  expect(")");
  if (accept("WITHIN GROUP ( ORDER BY")) {
    node.set(slot::Extra::within_group, comma_list(&Grammar::ordering));
    expect(")");
  }
  if (accept("FILTER (")) {
    accept("WHERE");
    node[slot::kFilter] = item();
    expect(")");
  }
  if (accept("OVER")) node[slot::kOver] = peek().is("(") ? window() : name();
  return node;
}

Node Grammar::window() {
  expect("(");
  const bool has_base = at_name() && !peek().is("PARTITION") && !peek().is("ROWS") && !peek().is("RANGE") &&
                        !peek().is("GROUPS");
  Node node = make(Kind::window, has_base ? identifier() : "");
  node[slot::kPartitionBy] = list_after("PARTITION BY", &Grammar::expression);
  node[slot::kWindowOrder] = list_after("ORDER BY", &Grammar::ordering);
  if (const auto unit = accept_any({"ROWS", "RANGE", "GROUPS"}); !unit.empty()) {
    const bool two_bounds = accept("BETWEEN");
    Node frame = make(Kind::frame, unit, frame_bound(), make(Kind::bound, "CURRENT ROW"));
    if (two_bounds) {
      expect("AND");
      frame[1] = frame_bound();
    }
    frame.label = accept_any({"EXCLUDE NO OTHERS", "EXCLUDE CURRENT ROW", "EXCLUDE GROUP", "EXCLUDE TIES"});
    node[slot::kFrame] = std::move(frame);
  }
  expect(")");
  return node;
}

Node Grammar::frame_bound() {
  if (const auto fixed = accept_any({"UNBOUNDED PRECEDING", "UNBOUNDED FOLLOWING", "CURRENT ROW"});
      !fixed.empty()) {
    return make(Kind::bound, fixed);
  }
  Node distance = expression();
  const std::string_view side = accept_any({"PRECEDING", "FOLLOWING"});
  if (side.empty()) throw Unknown();
  return make(Kind::bound, side, std::move(distance));
}

Node Grammar::ordering() { return ordering_of(expression()); }

Node Grammar::ordering_of(Node value) {
  Node term = make(Kind::ordering, "", std::move(value));
  term.text = accept_any({"ASC", "DESC"});
  // AUTOINCREMENT follows the term of a table's primary key.
  term.label = accept_any({"NULLS FIRST", "NULLS LAST", "AUTOINCREMENT"});
  return term;
}

}  // namespace emifuzz::mutators::sql
