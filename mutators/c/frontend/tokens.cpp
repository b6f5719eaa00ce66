#include "mutators/c/frontend/tokens.h"

#include <algorithm>

#include <clang/Basic/LangOptions.h>
#include <clang/Format/Format.h>
#include <clang/Lex/Lexer.h>

namespace emifuzz::mutators::c {
namespace {

TokenKind token_kind_of(const clang::Token& token) {
  if (token.is(clang::tok::raw_identifier)) return TokenKind::word;
  if (token.is(clang::tok::numeric_constant)) return TokenKind::number;
  return token.isLiteral() ? TokenKind::quoted : TokenKind::punctuation;
}

}  // namespace

std::vector<Token> tokenize(const std::string& text) {
  clang::LangOptions language;
  language.LineComment = language.C99 = language.C11 = language.Digraphs = 1;
  clang::Lexer lexer({}, language, text.data(), text.data(), text.data() + text.size());
  std::vector<Token> tokens;
  std::size_t directive = kNone;
  bool in_header_name = false;
  while (true) {
    clang::Token token{};
    lexer.LexFromRawLexer(token);
    if (token.is(clang::tok::eof)) return tokens;
    const auto end = static_cast<std::size_t>(lexer.getBufferLocation() - text.data());
    const Range range{end - token.getLength(), end};
    if (token.isAtStartOfLine()) {
      directive = token.is(clang::tok::hash) ? range.begin : kNone;
      in_header_name = false;
    }
    // A digraph, or an operator with a line splice in it, reads as its usual spelling.
    const char* punctuator = clang::tok::getPunctuatorSpelling(token.getKind());
    const std::string_view spelling =
        punctuator != nullptr ? punctuator : std::string_view(text).substr(range.begin, range.size());
    tokens.push_back({in_header_name ? TokenKind::quoted : token_kind_of(token), range, spelling, directive});
    if (directive != kNone && spelling == "include") in_header_name = true;
  }
}

std::vector<Directive> directives_in(const std::vector<Token>& tokens) {
  std::vector<Directive> directives;
  for (std::size_t first = 0; first < tokens.size(); ++first) {
    const std::size_t hash = tokens[first].directive;
    if (hash != tokens[first].range.begin) continue;
    std::size_t end = first + 1;
    while (end < tokens.size() && tokens[end].directive == hash) ++end;
    if (end - first > 1)
      directives.push_back({{hash, tokens[end - 1].range.end},
                            tokens[first + 1].text,
                            {tokens.data() + first + 2, tokens.data() + end}});
  }
  return directives;
}

std::size_t closing_bracket(const std::vector<Token>& tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t index = open; index < tokens.size(); ++index) {
    const std::string_view text = tokens[index].text;
    if (text == "(" || text == "[" || text == "{") ++depth;
    if (text == ")" || text == "]" || text == "}") --depth;
    if (depth <= 0) return index == open ? kNone : index;
  }
  return kNone;
}

std::string spaced_tokens(const std::string& text) {
  std::string spaced;
  for (const Token& token : tokenize(text)) spaced.append(token.text).append(" ");
  return spaced;
}

std::string apply_edits(std::string_view text, std::vector<Edit> edits) {
  // At one offset, insertions come first, then the widest edit.
  std::ranges::sort(edits, [](const Edit& left, const Edit& right) {
    if (left.range.begin != right.range.begin) return left.range.begin < right.range.begin;
    if (left.range.empty() != right.range.empty()) return left.range.empty();
    return left.range.end > right.range.end;
  });
  std::string result;
  std::size_t cursor = 0;
  for (const Edit& edit : edits) {
    if (edit.range.begin < cursor) continue;
    result.append(text.substr(cursor, edit.range.begin - cursor)).append(edit.text);
    cursor = edit.range.end;
  }
  return result.append(text.substr(cursor));
}

std::string rename(const std::string& text, const Renaming& renaming) {
  std::vector<Edit> edits;
  for (const Token& token : tokenize(text)) {
    if (token.kind != TokenKind::word) continue;
    if (const auto found = renaming.find(token.text); found != renaming.end())
      edits.push_back({token.range, found->second});
  }
  return apply_edits(text, std::move(edits));
}

std::string on_one_line(const std::string& text) {
  std::string flat;
  Token previous{};
  for (const Token& token : tokenize(text)) {
    if (!flat.empty() && token.directive != previous.directive) {
      flat += '\n';
    } else if (!flat.empty() && token.range.begin != previous.range.end) {
      flat += ' ';
    }
    flat += token.text;
    previous = token;
  }
  return flat;
}

std::string format(const std::string& text) {
  clang::format::FormatStyle style = clang::format::getLLVMStyle();
  style.ColumnLimit = 100;
  style.AllowShortIfStatementsOnASingleLine = clang::format::FormatStyle::SIS_WithoutElse;
  style.AllowShortLoopsOnASingleLine = true;
  style.AllowShortCaseLabelsOnASingleLine = true;
  style.AllowShortFunctionsOnASingleLine = clang::format::FormatStyle::SFS_Empty;
  style.BreakStringLiterals = false;
  // Without the old line breaks, every choice is the formatter's.
  const std::string flat = on_one_line(text) + '\n';
  const clang::tooling::Range whole(0, static_cast<unsigned>(flat.size()));
  std::vector<Edit> edits;
  for (const clang::tooling::Replacement& change : clang::format::reformat(style, flat, {whole}, "case.c")) {
    const std::size_t offset = change.getOffset();
    edits.push_back({{offset, offset + change.getLength()}, change.getReplacementText().str()});
  }
  return apply_edits(flat, std::move(edits));
}

}  // namespace emifuzz::mutators::c
