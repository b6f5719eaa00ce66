#include "mutators/sql/syntax/split.h"

#include <algorithm>
#include <limits>

#include "mutators/sql/syntax/lexer.h"

namespace emifuzz::mutators::sql {
namespace {

std::string_view trimmed(const char* begin, const char* end) {
  while (end > begin && (end[-1] == ' ' || end[-1] == '\t' || end[-1] == '\r')) --end;
  return {begin, end};
}

const char* end_of(std::string_view text) { return text.data() + text.size(); }

/// Reads up to the semicolon that ends the statement which `first` opens. In a trigger that is the one
/// after "; END".
std::string_view read_statement(Token first, Lexer& lexer) {
  bool in_trigger = false;
  bool after_body = false;
  Token last = first;
  for (int count = 1;;) {
    const Token token = lexer.next();
    if (token.kind == TokenKind::comment) continue;
    if (token.kind == TokenKind::end || (token.is(";") && (!in_trigger || after_body))) break;
    if (count++ <= 2 && first.is("CREATE") && token.is("TRIGGER")) in_trigger = true;
    after_body = last.is(";") && token.is("END");
    last = token;
  }
  return {first.text.data(), end_of(last.text)};
}

/// Says whether a word that changes data stands within so many parentheses at most.
bool writes(std::string_view statement, const Syntax& syntax, int deepest) {
  Lexer lexer(statement, syntax);
  int depth = 0;
  for (Token last, token = lexer.next(); token.kind != TokenKind::end; last = token, token = lexer.next()) {
    depth += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
    if (depth <= deepest &&
        (token.is("INTO") || token.is("DELETE") || (token.is("UPDATE") && !last.is("FOR"))))
      return true;
  }
  return false;
}

}  // namespace

bool is_query(std::string_view statement, const Syntax& syntax) {
  const Token verb = Lexer(statement, syntax).next();
  if (verb.is("WITH")) return !writes(statement, syntax, 0);
  return verb.is("SELECT") || verb.is("VALUES") || verb.is("FROM") || verb.is("TABLE") || verb.is("(") ||
         verb.is("PIVOT") || verb.is("UNPIVOT") || verb.is("EXPLAIN") || verb.is("EXECUTE");
}

bool only_reads(std::string_view statement, const Syntax& syntax) {
  return is_query(statement, syntax) && !Lexer(statement, syntax).next().is("EXECUTE") &&
         !writes(statement, syntax, std::numeric_limits<int>::max());
}

std::vector<Piece> split(std::string_view script, const Syntax& syntax) {
  std::vector<Piece> pieces;
  Lexer lexer(script, syntax);
  const char* counted = script.data();
  int line = 1;
  for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
    const char* begin = token.text.data();
    line += static_cast<int>(std::count(counted, begin, '\n'));
    counted = begin;
    if (token.kind == TokenKind::comment) {
      pieces.push_back({Piece::Type::comment, trimmed(begin, end_of(token.text)), line});
    } else if (token.is(".")) {
      pieces.push_back({Piece::Type::dot_command, trimmed(begin, end_of(lexer.rest_of_line())), line});
    } else if (!token.is(";")) {
      pieces.push_back({Piece::Type::statement, read_statement(token, lexer), line});
    }
  }
  return pieces;
}

}  // namespace emifuzz::mutators::sql
