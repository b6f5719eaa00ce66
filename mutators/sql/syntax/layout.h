#pragma once

#include <cstddef>
#include <string_view>

#include "mutators/sql/syntax/tree.h"

namespace emifuzz::mutators::sql {

/// Returns how a kind of node is written. The printer follows this layout, and the shrinker learns from it
/// what may be left out.
///
///     $t $l    the text, the label, as they are      $0 to $9   a child
///     $n $a    the same, as names                    $* $_ $;   all children, joined by , or space or ;
///     $A to $C the parts of `slot::Extra`             $+         all children, with nothing between them
///     [...]    written only if its placeholder is not empty
std::string_view layout_of(Kind kind);

/// Returns how many children a node of this kind always has, which is 0 for lists and leaves.
std::size_t slot_count(Kind kind);

/// Says whether the children form a list of any length.
bool is_sequence(Kind kind);

/// Says whether the placeholder (such as '2' or 'l') stands in brackets.
bool is_optional(Kind kind, char placeholder);

}  // namespace emifuzz::mutators::sql
