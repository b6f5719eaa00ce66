#include "mutators/sql/syntax/lexer.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "mutators/sql/syntax/tree.h"

namespace emifuzz::mutators::sql {
namespace {

constexpr std::string_view kReserved =
    " ADD ALL ALTER AND AS AUTOINCREMENT BETWEEN CASE CHECK COLLATE COMMIT CONSTRAINT CREATE CROSS DEFAULT"
    " DEFERRABLE DELETE DISTINCT DROP ELSE ESCAPE EXCEPT EXISTS FOREIGN FROM FULL GROUP HAVING IN INDEX "
    "INDEXED"
    " INNER INSERT INTERSECT INTO IS ISNULL JOIN LEFT LIMIT NATURAL NOT NOTHING NOTNULL NULL ON OR ORDER "
    "OUTER"
    " PRIMARY REFERENCES RETURNING RIGHT SELECT SET TABLE THEN TO TRANSACTION UNION UNIQUE UPDATE USING "
    "VALUES"
    " WHEN WHERE ";

/// Names in most places, keywords in some.
constexpr std::string_view kContextual =
    " ASC BEGIN BY CAST CURRENT CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP DESC DO END FALSE FILTER "
    "FOLLOWING"
    " FOR GENERATED GLOB GROUPS IF LIKE MATCH MATERIALIZED NULLS OF OFFSET OVER PARTITION PRECEDING RAISE "
    "RANGE"
    " RECURSIVE REGEXP ROWS TRUE UNBOUNDED WINDOW WITH ";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool starts_word(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
         static_cast<unsigned char>(letter) >= 0x80;
}

bool continues_word(char letter) { return starts_word(letter) || is_digit(letter) || letter == '$'; }

enum class Standing : std::uint8_t { free, contextual, reserved };

Standing standing_of(std::string_view word) {
  static const auto kKeywords = [] {
    std::unordered_map<std::string, Standing> keywords;
    for (const auto& [list, standing] :
         {std::pair(kContextual, Standing::contextual), {kReserved, Standing::reserved}}) {
      Lexer lexer(list);
      for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next())
        keywords.emplace(token.text, standing);
    }
    return keywords;
  }();
  // No keyword ends in a digit, and nearly every generated name does.
  const auto found = is_digit(word.back()) ? kKeywords.end() : kKeywords.find(upper(word));
  return found == kKeywords.end() ? Standing::free : found->second;
}

}  // namespace

bool Token::is(std::string_view spelling) const {
  if (text.size() != spelling.size()) return false;
  return kind == TokenKind::symbol ? text == spelling : kind == TokenKind::word && same_name(text, spelling);
}

std::string Token::unquoted() const {
  if (kind != TokenKind::quoted_name && kind != TokenKind::string) return std::string(text);
  std::string inner;
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    inner += text[at];
    if (text[at] == text.back()) ++at;
  }
  return inner;
}

Token Lexer::take(TokenKind kind, std::size_t length) {
  const Token token{kind, rest_.substr(0, length)};
  rest_.remove_prefix(token.text.size());
  return token;
}

Token Lexer::take_quoted(TokenKind kind, std::size_t opening, char closer) {
  for (std::size_t at = rest_.find(closer, opening); at != std::string_view::npos;
       at = rest_.find(closer, at + 2)) {
    const bool doubled = closer != ']' && at + 1 < rest_.size() && rest_[at + 1] == closer;
    if (!doubled) return take(kind, at + 1);
  }
  return take(TokenKind::broken, rest_.size());
}

std::size_t Lexer::span_of_word(std::size_t from) const {
  while (from < rest_.size() && continues_word(rest_[from])) ++from;
  return from;
}

std::size_t Lexer::span_of_number() const {
  std::size_t end = span_of_word(0);
  if (same_name(rest_.substr(0, 2), "0x")) return end;
  if (end < rest_.size() && rest_[end] == '.') end = span_of_word(end + 1);
  const bool signed_exponent = end + 1 < rest_.size() && (rest_[end - 1] == 'e' || rest_[end - 1] == 'E') &&
                               (rest_[end] == '+' || rest_[end] == '-') && is_digit(rest_[end + 1]);
  return signed_exponent ? span_of_word(end + 1) : end;
}

std::string_view Lexer::rest_of_line() { return take(TokenKind::comment, rest_.find('\n')).text; }

Token Lexer::next() {
  while (!rest_.empty() && (rest_[0] == ' ' || (rest_[0] >= '\t' && rest_[0] <= '\r')))
    rest_.remove_prefix(1);
  if (rest_.empty()) return take(TokenKind::end, 0);
  const char first = rest_[0];
  const char second = rest_.size() > 1 ? rest_[1] : ' ';
  if ((first == 'x' || first == 'X') && second == '\'') return take_quoted(TokenKind::blob, 2, '\'');
  if (starts_word(first)) return take(TokenKind::word, span_of_word(1));
  if (is_digit(first) || (first == '.' && is_digit(second))) return take(TokenKind::number, span_of_number());
  if (first == '-' && second == '-') return take(TokenKind::comment, rest_.find('\n'));
  if (first == '/' && second == '*') {
    const std::size_t end = rest_.find("*/", 2);
    return take(TokenKind::comment, end == std::string_view::npos ? end : end + 2);
  }
  if (first == ':' && second == ':') return take(TokenKind::symbol, 2);
  switch (first) {
    case '\'': return take_quoted(TokenKind::string, 1, first);
    case '"':
    case '`': return take_quoted(TokenKind::quoted_name, 1, first);
    case '[': return take_quoted(TokenKind::quoted_name, 1, ']');
    case '?':
    case ':':
    case '@':
    case '$': return take(TokenKind::parameter, span_of_word(1));
    case '(':
    case ')':
    case ',':
    case '.': return take(TokenKind::symbol, 1);
    default: break;
  }
  static constexpr std::array<std::string_view, 10> kLongSymbols = {"->>", "->", "||", "<<", ">>",
                                                                    "<=",  ">=", "<>", "==", "!="};
  for (const std::string_view symbol : kLongSymbols) {
    if (rest_.starts_with(symbol)) return take(TokenKind::symbol, symbol.size());
  }
  return take(TokenKind::symbol, 1);
}

bool is_reserved(std::string_view word) { return standing_of(word) == Standing::reserved; }

bool is_plain_name(std::string_view name) {
  return !name.empty() && starts_word(name[0]) && std::all_of(name.begin(), name.end(), continues_word) &&
         standing_of(name) == Standing::free;
}

}  // namespace emifuzz::mutators::sql
