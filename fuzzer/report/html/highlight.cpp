#include "fuzzer/report/html/highlight.h"

#include <algorithm>
#include <cctype>

#include <llvm/ADT/StringExtras.h>

#include "fuzzer/report/words.h"

namespace emifuzz::fuzzer::report {
namespace {

/// The bytes of a character outside ASCII must stay together.
bool is_in_word(unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80; }

}  // namespace

Highlighter::Highlighter(const oracles::Syntax& syntax) : syntax_(syntax) {
  for (const llvm::StringRef word : llvm::split(syntax.keywords, ' ')) keywords_.insert(word);
}

std::string Highlighter::html(std::string_view code) const {
  std::string text;
  std::size_t plain = 0;
  while (plain < code.size()) {
    const auto [length, tag] = first_token(code.substr(plain));
    if (tag == 0) {
      plain += length;
      continue;
    }
    const std::string_view token = code.substr(plain, length);
    text.append(markup(code.substr(0, plain)))
        .append({'<', tag, '>'})
        .append(markup(token))
        .append({'<', '/', tag, '>'});
    code.remove_prefix(plain + token.size());
    plain = 0;
  }
  return text + markup(code);
}

Highlighter::Token Highlighter::first_token(std::string_view code) const {
  if (!syntax_.line_comment.empty() && code.starts_with(syntax_.line_comment)) return {code.find('\n'), 'i'};
  if (code.starts_with("/*")) return {std::min(code.find("*/", 2), code.size()) + 2, 'i'};
  if (code[0] == '\'' || code[0] == '"') {
    std::size_t end = 1;
    while (end < code.size() && code[end] != code[0]) end += syntax_.has_escapes && code[end] == '\\' ? 2 : 1;
    return {end + 1, 'u'};
  }
  const std::string_view word(code.begin(), std::find_if_not(code.begin(), code.end(), is_in_word));
  if (word.empty()) return {1, 0};
  if (std::isdigit(static_cast<unsigned char>(word[0])) != 0) return {word.size(), 'u'};
  return {word.size(), keywords_.contains(word) ? 'b' : '\0'};
}

}  // namespace emifuzz::fuzzer::report
