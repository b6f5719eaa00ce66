#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <ranges>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "mutators/sql/scripts/script_file.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::mutators::sql {
namespace {

using Variables = std::map<std::string, std::string, std::less<>>;

/// Replaces `:name`, `:'name'` and `:"name"`. Returns nothing if the text uses no variable that is set.
std::optional<std::string> with_variables(std::string_view text, const Variables& variables,
                                          const Syntax& syntax) {
  if (variables.empty() || !mentions(text, ":")) return std::nullopt;
  std::string filled;
  const char* copied = text.data();
  Token last;
  for (const Token& token : tokens_of(text, syntax)) {
    const bool follows_colon = last.is(":") && last.text.data() + 1 == token.text.data();
    const auto found = follows_colon ? variables.find(token.unquoted()) : variables.end();
    if (found != variables.end() && filled.size() < kLargestScript) {
      filled.append(copied, last.text.data());
      filled += token.kind == TokenKind::string        ? string_literal(found->second).text
                : token.kind == TokenKind::quoted_name ? quote_name(found->second, syntax)
                                                       : found->second;
      copied = token.text.data() + token.text.size();
    }
    last = token;
  }
  if (copied == text.data()) return std::nullopt;
  return filled.append(copied, text.data() + text.size());
}

/// Follows `\set name value`, whose words psql joins without spaces.
void learn_variable(std::string_view command, Variables& variables, const Syntax& syntax) {
  const std::vector<Token> words = tokens_of(command.substr(1), syntax);
  if (words.size() < 2 || !words[0].is_any({"SET", "UNSET"})) return;
  variables.erase(std::string(words[1].text));
  if (words[0].is("UNSET")) return;
  std::string& value = variables[std::string(words[1].text)];
  for (const Token& word : words | std::views::drop(2))
    value += word.kind == TokenKind::string ? word.unquoted() : std::string(word.text);
}

/// Reads a field of COPY's text format.
std::string value_of_field(std::string_view field) {
  constexpr std::string_view kLetters = "bfnrtv";
  constexpr std::string_view kControls = "\b\f\n\r\t\v";
  std::string value;
  while (!field.empty()) {
    const bool is_escape = field[0] == '\\' && field.size() > 1;
    field.remove_prefix(is_escape ? 1 : 0);
    const bool is_hex = field[0] == 'x';
    const std::string_view digits = is_escape ? field.substr(0, 3).substr(is_hex ? 1 : 0) : "";
    unsigned code = 0;
    if (const auto [end, error] =
            std::from_chars(digits.data(), digits.data() + digits.size(), code, is_hex ? 16 : 8);
        error == std::errc()) {
      value += static_cast<char>(code);
      field.remove_prefix(static_cast<std::size_t>(end - field.data()));
      continue;
    }
    const std::size_t control = is_escape ? kLetters.find(field[0]) : std::string_view::npos;
    value += control == std::string_view::npos ? field[0] : kControls[control];
    field.remove_prefix(1);
  }
  return value;
}

bool has_end(const Piece& rows) { return rows.text == "\\." || rows.text.ends_with("\n\\."); }

/// What follows a COPY that is meant to fail, and so has no rows, is more of the script. It runs to the end
/// of the file, or to that of the next COPY.
void split_false_rows(std::vector<Piece>& pieces, const Syntax& syntax) {
  // Each turn may read the rest of the file again.
  int turns_left = 100;
  for (std::size_t place = 0; place < pieces.size() && turns_left > 0; ++place) {
    const Piece rows = pieces[place];
    if (rows.type != Piece::Type::rows || (has_end(rows) && !mentions(lower(rows.text), " from stdin;")))
      continue;
    --turns_left;
    std::vector<Piece> inner = split(rows.text, syntax);
    for (Piece& piece : inner) piece.line += rows.line - 1;
    pieces.insert(pieces.erase(pieces.begin() + static_cast<std::ptrdiff_t>(place)), inner.begin(),
                  inner.end());
  }
}

}  // namespace

void ScriptFile::read_shell_script(std::string_view text) {
  const Syntax& syntax = language_.syntax;
  std::vector<Piece> pieces = split(text, syntax);
  if (bad_copy_ == BadCopy::is_refused) split_false_rows(pieces, syntax);
  Variables variables;
  bool has_identity = false;
  for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
    Piece filled = *piece;
    if (std::optional<std::string> other = with_variables(piece->text, variables, syntax))
      filled.text = keep(std::move(*other), piece->line);
    const bool is_command = piece->type == Piece::Type::dot_command;
    if (piece + 1 != pieces.end() && piece[1].type == Piece::Type::rows) {
      add_rows(filled.text.substr(is_command ? 1 : 0), *++piece, has_identity);
      continue;
    }
    if (is_command && piece->text.front() == syntax.command_mark)
      learn_variable(filled.text, variables, syntax);
    if (syntax.command_mark != 0 && Lexer(filled.text, syntax).next().is_any({"CREATE", "ALTER"}))
      has_identity |= mentions(upper(filled.text), "IDENTITY");
    add(filled);
  }
}

/// A string takes the type of its column by the same function as a field of COPY does.
void ScriptFile::add_rows(std::string_view copy, const Piece& rows, bool overrides_identity) {
  if (!has_end(rows))
    throw std::invalid_argument(fmt::format(
        "{}: the rows of this COPY do not end in a line `\\.`, so the file is cut short", rows.line - 1));
  std::vector<Token> head = tokens_of(copy, language_.syntax);
  if (head.back().is(";")) head.pop_back();
  // With options, the rows have another format. The engine's client refuses the statement, and says so.
  if (head.size() < 4 || !head.back().is("STDIN")) return add({Piece::Type::statement, copy, rows.line - 1});
  const std::string_view target(head[1].text.data(), head[head.size() - 3].text.end());
  const auto columns = target.ends_with(')') ? 1 + std::ranges::count(head, ",", &Token::text) : 0;

  std::string insert;
  int line = rows.line;
  std::size_t count = 0;
  for (std::string_view rest = rows.text.substr(0, rows.text.size() - 2); !rest.empty(); ++line) {
    std::string_view row = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(row.size() + 1);
    if (row.ends_with('\r')) row.remove_suffix(1);
    const auto fields = 1 + std::ranges::count(row, '\t');
    if (columns != 0 && fields != columns && bad_copy_ == BadCopy::is_refused)
      return add({Piece::Type::statement, copy, rows.line - 1});
    if (columns != 0 && fields != columns)
      throw std::invalid_argument(
          fmt::format("{}: the row has {} fields, and its COPY names {} columns", line, fields, columns));
    insert += count++ > 0 ? ", ("
                          : fmt::format("INSERT INTO {} {}VALUES (", target,
                                        overrides_identity ? "OVERRIDING SYSTEM VALUE " : "");
    for (auto left = fields; left > 0; --left) {
      const std::string_view field = row.substr(0, row.find('\t'));
      row.remove_prefix(std::min(row.size(), field.size() + 1));
      insert.append(field == "\\N" ? "NULL" : string_literal(value_of_field(field)).text)
          .append(left > 1 ? ", " : ")");
    }
    if (count < kRowsPerInsert && !rest.empty()) continue;
    const int first_line = line + 1 - static_cast<int>(std::exchange(count, 0));
    add({.type = Piece::Type::statement,
         .text = keep(std::exchange(insert, ""), first_line),
         .line = first_line,
         .is_of_rows = true});
  }
}

}  // namespace emifuzz::mutators::sql
