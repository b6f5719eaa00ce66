#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/c/program.h"

/// These functions treat C as text, before preprocessing.
namespace emifuzz::mutators::c {

enum class TokenKind : std::uint8_t { word, number, quoted, punctuation };

struct Token {
  TokenKind kind;
  Range range;
  /// This is a view of the text that was split.
  std::string_view text;
  /// This is the offset of the `#` of the token's directive, or `kNone` outside directives.
  std::size_t directive = kNone;
};

/// Comments yield no tokens. The name of a header counts as `quoted`.
std::vector<Token> tokenize(const std::string& text);
std::vector<Token> tokenize(std::string&& text) = delete;

struct Directive {
  /// The range runs from the `#` through the last token.
  Range range;
  /// The name is a word such as "include", or the number of a line marker.
  std::string_view name;
  /// These are the tokens after the name.
  std::vector<Token> operands;
};

std::vector<Directive> directives_in(const std::vector<Token>& tokens);

/// Returns the index of the bracket that closes the one at `open`, or `kNone`.
std::size_t closing_bracket(const std::vector<Token>& tokens, std::size_t open);

template <typename Item, typename Items = std::initializer_list<std::string_view>>
bool is_among(const Item& item, const Items& items) {
  return std::ranges::find(items, item) != std::ranges::end(items);
}
inline bool mentions(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Returns the tokens with a space after each, so that texts which differ only in layout compare equal.
std::string spaced_tokens(const std::string& text);

struct Edit {
  Range range;
  std::string text;
};

/// An edit that begins inside an earlier one is left out.
std::string apply_edits(std::string_view text, std::vector<Edit> edits);

using Renaming = std::map<std::string, std::string, std::less<>>;
std::string rename(const std::string& text, const Renaming& renaming);

/// Drops comments and line breaks, but for those around directives.
std::string on_one_line(const std::string& text);

/// Lays the text out afresh, without comments or blank lines.
std::string format(const std::string& text);

}  // namespace emifuzz::mutators::c
