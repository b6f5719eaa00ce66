#pragma once

#include <array>
#include <span>
#include <string_view>

#include "mutators/sql/syntax/tree.h"

namespace emifuzz::mutators::sql {

/// An infix operator, which is a symbol or one word in capitals. All of them associate to the left.
struct Operator {
  std::string_view spelling;
  /// An operator with a higher number binds tighter. The numbers lie between 0 and `kCollatePrecedence`.
  int precedence;
  /// The operator's text in a tree, such as "OR" for an engine's `||`.
  std::string_view meaning = spelling;
};

inline constexpr int kCollatePrecedence = 100;
inline constexpr int kSignPrecedence = 101;
inline constexpr int kAtomPrecedence = 102;

// clang-format off
inline constexpr auto kCommonOperators = std::to_array<Operator>({
    {"=", 4}, {"AND", 2}, {"OR", 1}, {"<", 5}, {"<=", 5}, {">", 5}, {">=", 5}, {"<>", 4}, {"==", 4}, {"!=", 4},
    {"&", 6}, {"|", 6}, {"<<", 6}, {">>", 6}, {"+", 7}, {"-", 7}, {"*", 8}, {"/", 8}, {"%", 8},
    {"||", 9}, {"->", 9}, {"->>", 9}});
// clang-format on

/// The rules by which the lexer, the parser and the printer convert between an engine's text and a tree. A
/// tree means the same for every engine: its names are unquoted, its strings are in single quotes without
/// escapes, and its operators go by their `meaning`.
struct Syntax {
  /// Each of these characters opens a quoted name. The printer uses the first.
  std::string_view name_quotes = "\"";
  /// The engine never takes a name in this quote for a string. Zero means that the printer's quote is such a
  /// one.
  char strict_name_quote = 0;
  std::string_view string_quotes = "'";
  /// Each pair of characters is one that may follow a backslash in a string, and what the two stand for. A
  /// language with escapes must list the backslash itself.
  std::string_view escapes;
  /// Each of these characters starts a comment to the end of the line, as `--` does.
  std::string_view comment_marks;
  bool nests_comments = false;
  /// `--` starts a comment only before a space, so that `1--1` is a difference.
  bool dashes_need_space = false;
  /// The lexer knows $$text$$ and $tag$text$tag$, and strings with one of the prefixes E, B, N and U&.
  bool has_prefixed_strings = false;
  /// This character starts a command of the engine's shell anywhere in a line, and ends the statement before
  /// it.
  char command_mark = 0;
  /// The body of a function, a procedure or a trigger is not quoted, and its blocks nest.
  bool nests_blocks = false;
  /// These words, in capitals, are no names unless they are quoted, like the keywords of the shared grammar.
  std::span<const std::string_view> keywords;
  /// A name without quotes stands for its lower case, and one in quotes keeps its case.
  bool folds_names = false;
  /// A string may stand where a name is due. Without that rule, a word before a string is its type.
  bool strings_can_name = true;
  /// Each of these characters starts a parameter.
  std::string_view parameter_marks = "?:@$";

  /// Of several spellings with one meaning, the printer uses the first.
  std::span<const Operator> operators = kCommonOperators;
  /// Any run of these characters is an operator. One that is not listed has `other_precedence`.
  std::string_view operator_letters;
  int other_precedence = 0;
  int not_precedence = 3;
  /// IS, IN, LIKE and BETWEEN have this precedence.
  int test_precedence = 4;
  /// Without this rule, only IS may follow a comparison, as the engine binds such chains by rules of its own.
  bool chains_comparisons = true;
  /// In a tree, all set operators bind alike, so an engine with this rule may read a chain of them otherwise.
  bool intersect_binds_tighter = false;

  /// The language is much larger than the grammar, so a part of a query that the grammar does not know
  /// becomes an opaque node. Its types, its commas in FROM and its IN follow the standard.
  bool is_open_ended = false;
  /// A SELECT takes hints in a comment or as words, and a table takes USE, FORCE and IGNORE INDEX.
  bool has_hints = false;
  /// ROLLUP(a, b) is written `a, b WITH ROLLUP`.
  bool has_rollup_suffix = false;
  /// The engine treats DATE '2020-01-01' otherwise than the CAST of that string, so a tree keeps them apart.
  bool has_date_literals = false;
  /// Trees may take liberties, such as 1 for TRUE, a JOIN without ON, or LIMIT -1. This function rewrites
  /// what the engine would reject, and leaves the rest as it is. It is null if the engine takes every tree.
  void (*adapt)(Node& statement) = nullptr;
};

/// The syntax of text that is emifuzz's own and never reaches an engine, such as forms and the arguments of
/// steps.
inline constexpr Syntax kNotation;

}  // namespace emifuzz::mutators::sql
