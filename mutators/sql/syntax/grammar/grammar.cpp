#include "mutators/sql/syntax/grammar/grammar.h"

#include <algorithm>

#include "mutators/sql/syntax/parser.h"

namespace emifuzz::mutators::sql {
namespace {

bool taller_than(const Node& node, int height) {
  return height == 0 ||
         std::ranges::any_of(node.kids, [&](const Node& kid) { return taller_than(kid, height - 1); });
}

}  // namespace

Grammar::Level::Level(Grammar& grammar) : depth_(grammar.depth_) {
  if (depth_ == kMaxNesting) throw Unknown(/*too_deep=*/true);
  ++depth_;
}

Grammar::Grammar(std::string_view sql, const Syntax& syntax) : syntax_(syntax) {
  Lexer lexer(sql, syntax);
  tokens_.reserve(sql.size() / 2 + 1);
  while (tokens_.empty() || tokens_.back().kind != TokenKind::end) {
    if (const Token token = lexer.next(); token.kind != TokenKind::comment) tokens_.push_back(token);
  }
}

Node Grammar::whole_statement() { return finished(statement()); }
Node Grammar::whole_expression() { return finished(expression()); }

Node Grammar::finished(Node tree) {
  if (peek().kind != TokenKind::end) throw Unknown();
  if (taller_than(tree, kMaxNesting)) throw Unknown(/*too_deep=*/true);
  return tree;
}

void Grammar::check_chain(const Node& chain, int links) const {
  // Measuring costs a walk. Ordinary statements are spared it, and `finished` measures them once.
  constexpr int kOrdinaryDepth = 12;
  if (links > kMaxNesting || (links == 1 && depth_ > kOrdinaryDepth && taller_than(chain, kMaxNesting)))
    throw Unknown(/*too_deep=*/true);
}

const Token& Grammar::peek(std::size_t ahead) const {
  return tokens_[std::min(at_ + ahead, tokens_.size() - 1)];
}

Token Grammar::advance() {
  if (peek().kind == TokenKind::end || peek().kind == TokenKind::broken) throw Unknown();
  return tokens_[at_++];
}

bool Grammar::accept(std::string_view words) {
  const std::string_view next = tokens_[at_].text;
  // Nearly every call ends here. The mask folds the case of a letter.
  if (next.empty() || ((next[0] ^ words[0]) & ~0x20) != 0) return false;
  std::size_t count = 0;
  for (std::size_t from = 0; from < words.size(); ++count) {
    const std::size_t to = std::min(words.find(' ', from), words.size());
    if (!peek(count).is(words.substr(from, to - from))) return false;
    from = to + 1;
  }
  at_ += count;
  return true;
}

void Grammar::expect(std::string_view words) {
  if (!accept(words)) throw Unknown();
}

std::string_view Grammar::accept_any(std::initializer_list<std::string_view> phrases) {
  for (const std::string_view phrase : phrases) {
    if (accept(phrase)) return phrase;
  }
  return "";
}

bool Grammar::at_name() const {
  return peek().kind == TokenKind::quoted_name ||
         (peek().kind == TokenKind::word && !is_reserved(peek().text));
}

std::string Grammar::identifier() {
  if (!at_name() && peek().kind != TokenKind::string) throw Unknown();
  std::string text = advance().unquoted();
  // In a tree, an empty name means no name.
  if (text.empty()) throw Unknown();
  return text;
}

Node Grammar::name() { return make(Kind::name, identifier()); }

Node Grammar::comma_list(Rule item) {
  Node items = list_of((this->*item)());
  while (accept(",")) items.kids.push_back((this->*item)());
  return items;
}

Node Grammar::in_parentheses(Rule rule) {
  expect("(");
  Node inner = (this->*rule)();
  expect(")");
  return inner;
}

Node Grammar::list_in_parentheses(Rule item) {
  expect("(");
  Node items = comma_list(item);
  expect(")");
  return items;
}

Node Grammar::optional_list_in_parentheses(Rule item) {
  return peek().is("(") ? list_in_parentheses(item) : Node();
}

Node Grammar::after(std::string_view words, Rule rule) { return accept(words) ? (this->*rule)() : Node(); }

Node Grammar::list_after(std::string_view words, Rule item) {
  return accept(words) ? comma_list(item) : Node();
}

}  // namespace emifuzz::mutators::sql
