#include "mutators/sql/meaning/functions.h"
#include "mutators/sql/syntax/grammar/grammar.h"

namespace emifuzz::mutators::sql {
namespace {

/// A part that fails is read again by the part around it, so a deep nest of them could take exponential time.
constexpr std::size_t kMostWastePerToken = 30;

bool opens_group(const Token& token) { return token.is_any({"(", "[", "{"}); }
bool closes_group(const Token& token) { return token.is_any({")", "]", "}"}); }

/// Comments go. The standard joins two strings only across the end of a line.
std::string_view gap_between(const Token& left, const Token& right) {
  if (left.text.data() + left.text.size() == right.text.data()) return "";
  return left.text.ends_with('\'') && right.kind == TokenKind::string ? "\n" : " ";
}

}  // namespace

bool Grammar::at_ending(Ending ending) const {
  const Token& next = peek();
  if (next.kind == TokenKind::end || next.is(")")) return true;
  if (ending == Ending::query) return false;
  if (next.is(",")) return true;
  if (ending == Ending::item || next.kind != TokenKind::word) return false;
  if (next.is("ORDER")) return true;
  if (ending == Ending::argument)
    return (next.is_any({"IGNORE", "RESPECT"}) && peek(1).is("NULLS")) ||
           (next.is("SEPARATOR") && !at_name());
  if (next.is("WITH")) return peek(1).is("ROLLUP");
  if (next.is_any({"AND", "OR"})) return ending == Ending::conjunct;
  if (next.is("FROM")) return !tokens_[at_ - 1].is("DISTINCT");
  if (next.is("GROUP")) return peek(1).is("BY");
  if (next.is_any({"LEFT", "RIGHT"})) return !peek(1).is("(");
  if (next.is_any({"QUALIFY", "SEMI", "ANTI", "ASOF", "POSITIONAL", "STRAIGHT_JOIN"})) return !at_name();
  return next.is_any({"WHERE",     "HAVING", "WINDOW", "LIMIT",     "OFFSET", "FETCH", "FOR",   "UNION",
                      "INTERSECT", "EXCEPT", "SELECT", "INTO",      "JOIN",   "FULL",  "CROSS", "INNER",
                      "NATURAL",   "ON",     "USING",  "RETURNING", "ASC",    "DESC",  "NULLS"});
}

/// Takes one token or, if that is a bracket, all up to its partner.
void Grammar::skip_group() {
  int depth = 0;
  do {
    const Token token = advance();
    depth += static_cast<int>(opens_group(token)) - static_cast<int>(closes_group(token));
  } while (depth > 0);
  if (depth < 0) throw Unknown();
}

void Grammar::skip_to(Ending ending) {
  // A part is never empty, and an AND within CASE or BETWEEN ends none.
  if (at_ending(ending)) throw Unknown();
  for (int cases = 0, ranges = 0;; skip_group()) {
    if (cases == 0 && ranges > 0 && peek().is("AND")) {
      --ranges;
    } else if (at_ending(cases > 0 ? Ending::query : ending)) {
      return;
    }
    cases += static_cast<int>(peek().is("CASE")) - static_cast<int>(cases > 0 && peek().is("END"));
    ranges += static_cast<int>(cases == 0 && peek().is("BETWEEN"));
  }
}

std::optional<Node> Grammar::known(Rule rule, Ending ending) {
  if (!syntax_.is_open_ended) return (this->*rule)();
  const std::size_t first = at_;
  try {
    if (Node node = (this->*rule)(); at_ending(ending)) return node;
  } catch (const Unknown& unknown) {
    if (unknown.cause != Unknown::Cause::token) throw;
  }
  wasted_ += 1 + at_ - first;
  if (wasted_ > kMostWastePerToken * tokens_.size()) throw Unknown(Unknown::Cause::effort);
  at_ = first;
  skip_to(ending);
  return std::nullopt;
}

Node Grammar::known_or_opaque(Rule rule, Ending ending) {
  const std::size_t first = at_;
  std::optional<Node> node = known(rule, ending);
  return node ? std::move(*node) : opaque_since(first);
}

std::string Grammar::text_since(std::size_t first) const {
  std::string text;
  for (std::size_t each = first; each < at_; ++each)
    text.append(each == first ? "" : gap_between(tokens_[each - 1], tokens_[each]))
        .append(tokens_[each].text);
  return text;
}

/// Reads an aggregate, a window function or a subquery, if one comes next.
Node Grammar::tree_in_opaque() {
  if (peek().kind == TokenKind::word && peek(1).is("(")) {
    if (peek().is("ARRAY")) return primary();
    return role_of(lower(peek().text), 1) >= Role::counting ? function_call() : Node();
  }
  const std::size_t first = at_;
  const bool is_subquery = accept("(") && at_query();
  at_ = first;
  return is_subquery ? parenthesised() : Node();
}

Node Grammar::opaque_since(std::size_t first) {
  const Level level(*this);
  const std::size_t end = std::exchange(at_, first);
  wasted_ += end - first;
  if (wasted_ > kMostWastePerToken * tokens_.size()) throw Unknown(Unknown::Cause::effort);
  Node node = make(Kind::opaque);
  const auto add_text = [&](std::string_view text) {
    if (text.empty()) return;
    if (node.kids.empty() || !node.kids.back().is(Kind::keyword)) node.kids.push_back(make(Kind::keyword));
    node.kids.back().text += text;
  };
  while (at_ < end) {
    if (at_ > first) add_text(gap_between(tokens_[at_ - 1], peek()));
    if (Node tree = tree_in_opaque(); tree.present()) {
      node.kids.push_back(std::move(tree));
    } else {
      add_text(advance().text);
    }
  }
  if (at_ != end) throw Unknown();
  return node;
}

Node Grammar::item() { return known_or_opaque(&Grammar::expression, Ending::item); }
Node Grammar::argument() { return known_or_opaque(&Grammar::expression, Ending::argument); }
Node Grammar::clause_term() { return known_or_opaque(&Grammar::expression, Ending::clause); }

/// Reads a WHERE or the like. Of the operands of its ANDs and ORs, only the unknown ones become opaque.
Node Grammar::condition() {
  const std::size_t first = at_;
  if (std::optional<Node> whole = known(&Grammar::expression, Ending::clause)) return std::move(*whole);
  at_ = first;
  Node any = conjunction();
  for (int links = 1; accept("OR"); ++links) {
    any = binary(std::move(any), "OR", conjunction());
    check_chain(any, links);
  }
  return any;
}

Node Grammar::conjunction() {
  Node all = known_or_opaque(&Grammar::conjunct, Ending::conjunct);
  for (int links = 1; accept("AND"); ++links) {
    all = binary(std::move(all), "AND", known_or_opaque(&Grammar::conjunct, Ending::conjunct));
    check_chain(all, links);
  }
  return all;
}

Node Grammar::conjunct() { return expression_above(syntax_.not_precedence); }

/// Reads a query that a parenthesis or the end of the statement follows.
Node Grammar::any_select() {
  const std::size_t first = at_;
  std::optional<Node> node = known(&Grammar::select, Ending::query);
  return node ? std::move(*node) : query(make(Kind::opaque_query, text_since(first)));
}

Node Grammar::any_result() {
  const std::size_t first = at_;
  if (std::optional<Node> node = known(&Grammar::result_column, Ending::clause)) return std::move(*node);
  const bool has_alias = at_ - first > 2 && tokens_[at_ - 2].is("AS") && tokens_[at_ - 1].is_name();
  if (has_alias) at_ -= 2;
  Node value = opaque_since(first);
  return result(std::move(value), has_alias ? alias() : "");
}

Node Grammar::any_from_item() {
  const std::size_t first = at_;
  // This FROM would end the item.
  if (accept("ROWS FROM")) skip_to(Ending::clause);
  std::optional<Node> node = at_ == first ? known(&Grammar::from_item, Ending::clause) : std::nullopt;
  return node ? std::move(*node) : make(Kind::opaque_table, text_since(first));
}

}  // namespace emifuzz::mutators::sql
