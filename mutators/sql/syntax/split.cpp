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

bool starts_command(const Token& token, const Syntax& syntax) {
  return token.kind == TokenKind::symbol && token.text.front() == syntax.command_mark;
}

/// Returns how a token changes the depth of the blocks. END also closes IF, CASE and the loops.
int change_of_blocks(const Token& last, const Token& token, Lexer rest) {
  if (token.is("BEGIN") && !last.is(".")) return 1;
  return token.is("END") && last.is_any({";", "BEGIN"}) &&
                 !rest.next().is_any({"IF", "CASE", "LOOP", "WHILE", "REPEAT", "FOR"})
             ? -1
             : 0;
}

/// Reads up to the semicolon that ends the statement which `first` opens, or up to a command of the shell.
/// After the BEGIN of a trigger or a function, that is the semicolon after "; END". A rule has its own in
/// parentheses.
std::string_view read_statement(Token first, Lexer& lexer, const Syntax& syntax) {
  const bool creates = first.is("CREATE");
  bool is_trigger = false;
  bool is_rule = false;
  bool in_body = false;
  int depth = 0;
  Token last = first;
  for (int count = 1;;) {
    const Lexer before = lexer;
    const Token token = lexer.next();
    if (token.kind == TokenKind::comment) continue;
    if (token.kind == TokenKind::end || (token.is(";") && !in_body && depth <= 0)) break;
    if (starts_command(token, syntax)) {
      lexer = before;
      break;
    }
    if (creates && syntax.nests_blocks) {
      is_trigger |= count++ <= 3 && token.is_any({"TRIGGER", "FUNCTION", "PROCEDURE"});
      depth += is_trigger ? change_of_blocks(last, token, lexer) : 0;
    } else if (creates) {
      is_trigger |= count <= 2 && token.is("TRIGGER");
      is_rule |= count++ <= 3 && token.is("RULE");
      depth += is_rule ? static_cast<int>(token.is("(")) - static_cast<int>(token.is(")")) : 0;
      in_body |= (is_trigger && token.is("BEGIN")) || (last.is("BEGIN") && token.is("ATOMIC"));
      in_body &= !(last.is_any({";", "ATOMIC"}) && token.is("END"));
    }
    last = token;
  }
  return {first.text.data(), end_of(last.text)};
}

bool copies_from_script(std::string_view statement, const Syntax& syntax) {
  if (!Lexer(statement, syntax).next().is("COPY")) return false;
  const std::vector<Token> tokens = tokens_of(statement, syntax);
  return std::ranges::adjacent_find(tokens, [](const Token& a, const Token& b) {
           return a.is("FROM") && b.is("STDIN");
         }) != tokens.end();
}

/// Takes the lines after the current one, up to and with the line `\.`, or else all that are left.
std::string_view read_rows(Lexer& lexer, const Syntax& syntax) {
  lexer.rest_of_line();
  const std::string_view rest = lexer.rest();
  const std::size_t mark = std::min({rest.find("\n\\.\n"), rest.find("\n\\.\r\n"),
                                     rest.ends_with("\n\\.") ? rest.size() - 3 : rest.size()});
  const std::string_view rows = rest.substr(0, mark + 3);
  lexer = Lexer(rest.substr(rows.size()), syntax);
  return rows.substr(std::min<std::size_t>(1, rows.size()));
}

/// Says whether a word that changes data stands within so many parentheses at most.
bool writes(std::string_view statement, const Syntax& syntax, int deepest) {
  Lexer lexer(statement, syntax);
  int depth = 0;
  bool unpivots = false;
  for (Token last, token = lexer.next(); token.kind != TokenKind::end; last = token, token = lexer.next()) {
    depth += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
    unpivots |= token.is("UNPIVOT");
    if (depth <= deepest && ((token.is("INTO") && !unpivots) || token.is("DELETE") ||
                             (token.is("UPDATE") && !last.is_any({"FOR", "KEY"}))))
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
    } else if (starts_command(token, syntax) && lexer.rest().starts_with(';')) {
      lexer.next();
    } else if (token.is(".") || starts_command(token, syntax)) {
      pieces.push_back({Piece::Type::dot_command, trimmed(begin, end_of(lexer.rest_of_line())), line});
      if (copies_from_script(pieces.back().text.substr(1), syntax))
        pieces.push_back({Piece::Type::rows, read_rows(lexer, syntax), line + 1});
    } else if (!token.is(";")) {
      const std::string_view statement = read_statement(token, lexer, syntax);
      pieces.push_back({Piece::Type::statement, statement, line});
      if (token.is("COPY") && copies_from_script(statement, syntax))
        pieces.push_back({Piece::Type::rows, read_rows(lexer, syntax),
                          line + 1 + static_cast<int>(std::ranges::count(statement, '\n'))});
    }
  }
  return pieces;
}

}  // namespace emifuzz::mutators::sql
