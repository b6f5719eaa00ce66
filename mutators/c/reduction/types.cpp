#include <algorithm>

#include "mutators/c/reduction/cut.h"

namespace emifuzz::mutators::c {
namespace {

bool is_type_word(std::string_view word) {
  return is_among(word, {"signed", "unsigned", "char", "short", "int", "long", "_Bool", "float", "double"}) ||
         (word.ends_with("_t") && mentions(word, "int"));
}

/// Tells whether a token is part of a library function's prototype, which must stay as it is.
bool is_in_prototype(const Program& program, const Token& token) {
  return std::ranges::any_of(program.declarations, [&](const Declaration& declaration) {
    return declaration.range.contains(token.range.begin) && !declaration.names.empty() &&
           !std::ranges::binary_search(program.own_names, declaration.names.front());
  });
}

/// Proposes to cut each member or enumerator between the braces that open at `open`.
void cut_members(const std::vector<Token>& tokens, std::size_t open, std::vector<Cut>& cuts) {
  const std::size_t close = closing_bracket(tokens, open);
  if (close == kNone) return;
  std::size_t first = open + 1;
  for (std::size_t index = first; index < close; ++index) {
    if (tokens[index].text == ":" && index + 1 < close)
      cuts.push_back({{{tokens[index].range.begin, tokens[index + 1].range.end}, ""}});
    if (tokens[index].text != ";" && tokens[index].text != ",") continue;
    cuts.push_back({{{tokens[first].range.begin, tokens[index].range.end}, ""}});
    first = index + 1;
  }
}

/// Puts the meaning of `typedef unsigned char name;` for each use of the name.
void cut_typedef(const Program& program, const std::vector<Token>& tokens, std::size_t start,
                 std::vector<Cut>& cuts) {
  std::size_t name = start + 1;
  while (name + 2 < tokens.size() && tokens[name + 1].kind == TokenKind::word) ++name;
  if (name + 1 >= tokens.size() || name == start + 1 || tokens[name + 1].text != ";") return;
  const std::string meaning(
      program.text_of(Range{tokens[start + 1].range.begin, tokens[name - 1].range.end}));
  Cut cut = {{{tokens[start].range.begin, tokens[name + 1].range.end}, ""}};
  for (std::size_t index = name + 1; index < tokens.size(); ++index)
    if (tokens[index].text == tokens[name].text) cut.push_back({tokens[index].range, meaning});
  cuts.push_back(std::move(cut));
}

}  // namespace

void propose_token_cuts(const Program& program, std::vector<Cut>& cuts) {
  const std::vector<Token> tokens = tokenize(program.text);
  for (std::size_t index = 0; index + 2 < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (token.directive != kNone || is_in_prototype(program, token)) continue;
    if (is_among(token.text, {"static", "volatile", "const", "inline", "register", "restrict", "signed"}))
      cuts.push_back({{token.range, ""}});
    if (const std::size_t end = closing_bracket(tokens, index + 1);
        token.text == "__attribute__" && end != kNone)
      cuts.push_back({{{token.range.begin, tokens[end].range.end}, ""}});
    if (token.text == "typedef") cut_typedef(program, tokens, index, cuts);
    if (is_among(token.text, {"struct", "union", "enum"})) {
      const std::size_t open = tokens[index + 1].text == "{" ? index + 1 : index + 2;
      if (tokens[open].text == "{") cut_members(tokens, open, cuts);
    }
    if (is_type_word(token.text) && (index == 0 || !is_type_word(tokens[index - 1].text))) {
      std::size_t last = index;
      while (last + 1 < tokens.size() && is_type_word(tokens[last + 1].text)) ++last;
      const Range type{token.range.begin, tokens[last].range.end};
      cuts.push_back({{type, "int"}});
      if (last != index) cuts.push_back({{type, token.text == "unsigned" ? "unsigned" : "long"}});
    }
  }
}

}  // namespace emifuzz::mutators::c
