#pragma once

#include <cstddef>
#include <string_view>

#include "mutators/sql/syntax/tree.h"

namespace emifuzz::mutators::sql {

/// How a kind of node is written. The printer follows it, and the shrinker learns from it what may be left
/// out.
///
///     $t $l    the text, the label, as they are      $0 to $9   a child
///     $n $a    the same, as names                    $* $_ $;   all children, joined by , or space or ;
///     [...]    written only if its placeholder is not empty
std::string_view layout_of(Kind kind);

/// How many children a node of this kind always has; 0 for lists and leaves.
std::size_t slot_count(Kind kind);

/// Whether the children form a list of any length.
bool is_sequence(Kind kind);

/// Whether the placeholder (such as '2' or 'l') stands in brackets.
bool is_optional(Kind kind, char placeholder);

/// How tightly an expression binds, from 1 (OR) to `kAtomPrecedence`.
int precedence_of(const Node& expression);
/// The same for a binary operator; 0 if it is none.
int precedence_of(std::string_view binary_operator);

inline constexpr int kNotPrecedence = 3;
inline constexpr int kEqualityPrecedence = 4;
inline constexpr int kRelationalPrecedence = 5;
inline constexpr int kCollatePrecedence = 10;
inline constexpr int kUnaryPrecedence = 11;
inline constexpr int kAtomPrecedence = 12;

}  // namespace emifuzz::mutators::sql
