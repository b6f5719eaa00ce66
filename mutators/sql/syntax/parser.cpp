#include "mutators/sql/syntax/parser.h"

#include "mutators/sql/syntax/grammar/grammar.h"
#include "mutators/sql/syntax/printer.h"
#include "mutators/sql/syntax/split.h"

namespace emifuzz::mutators::sql {

Parsed parse_statement(std::string_view sql, const Syntax& syntax) {
  Parsed parsed;
  Grammar grammar(sql, syntax);
  try {
    parsed.tree = grammar.whole_statement();
    // An opaque part may hide a change, as in a WITH that deletes.
    if (syntax.is_open_ended && parsed.tree.is(Kind::select) && any_node(parsed.tree, is_opaque) &&
        !only_reads(sql, syntax))
      parsed = {make(Kind::raw, sql), false, "a change within a query"};
  } catch (const Grammar::Unknown& unknown) {
    parsed = {make(Kind::raw, sql), unknown.cause == Grammar::Unknown::Cause::nesting,
              unknown.cause == Grammar::Unknown::Cause::height
                  ? "a chain of more than " + std::to_string(kMaxHeight) + " operators"
                  : grammar.place()};
    const std::vector<Token> tokens = tokens_of(sql, syntax);
    if (!parsed.too_deep && only_reads(sql, syntax) && !tokens.front().is("EXPLAIN") &&
        tokens.back().kind != TokenKind::broken)
      parsed.tree = grammar.whole_opaque_query();
  }
  number(parsed.tree);
  return parsed;
}

std::optional<Node> parse_expression(std::string_view sql, const Syntax& syntax) {
  try {
    return Grammar(sql, syntax).whole_expression();
  } catch (const Grammar::Unknown&) {
    return std::nullopt;
  }
}

std::vector<Node> parse_script(std::string_view script, const Syntax& syntax) {
  std::vector<Node> statements;
  for (const Piece& piece : split(script, syntax)) {
    if (piece.type == Piece::Type::statement) statements.push_back(parse_statement(piece.text, syntax).tree);
  }
  return statements;
}

std::string print_script(const std::vector<Node>& statements, const Syntax& syntax) {
  std::string script;
  for (const Node& statement : statements) script.append(print(statement, syntax)).append(";\n");
  return script;
}

}  // namespace emifuzz::mutators::sql
