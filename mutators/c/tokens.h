#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/c/program.h"

/// C as text, before preprocessing.
namespace emifuzz::mutators::c {

enum class TokenKind : std::uint8_t { word, number, quoted, punctuation };

struct Token {
  /// Keywords are words too.
  TokenKind kind;
  Range range;
  /// A view of the text that was split.
  std::string_view text;
  /// The offset of the `#` of the directive that it is part of, or `kNone`.
  std::size_t directive = kNone;
};

/// Without comments. The name of a header counts as `quoted`.
std::vector<Token> tokenize(const std::string& text);
std::vector<Token> tokenize(std::string&& text) = delete;

struct Directive {
  /// From the `#` through its last token.
  Range range;
  /// "include", "ifdef"; for a line marker, its number.
  std::string_view name;
  /// A view of the tokens after the name.
  std::span<const Token> operands;
};

std::vector<Directive> directives_in(const std::vector<Token>& tokens);
std::vector<Directive> directives_in(std::vector<Token>&& tokens) = delete;

/// The index of the bracket that closes the one at `open`, or `kNone`.
std::size_t closing_bracket(const std::vector<Token>& tokens, std::size_t open);

struct Edit {
  Range range;
  std::string text;
};

/// An edit that begins inside an earlier one is left out.
std::string apply_edits(std::string_view text, std::vector<Edit> edits);

using Renaming = std::map<std::string, std::string, std::less<>>;
std::string rename(const std::string& text, const Renaming& renaming);

/// Without comments. The text must hold no directive.
std::string on_one_line(const std::string& text);

/// Laid out afresh, without comments or blank lines.
std::string format(const std::string& text);

}  // namespace emifuzz::mutators::c
