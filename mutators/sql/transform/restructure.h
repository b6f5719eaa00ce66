#pragma once

#include <optional>
#include <span>

#include "mutators/sql/transform/equivalences.h"

namespace emifuzz::mutators::sql {

// Each of these takes a core or a compound, and gives one with the same rows, or nothing where it cannot.

/// Spells `*` out, so that FROM may be rearranged.
std::optional<Node> without_stars(const Node& core, const Analysis& analysis);

/// Exchanges the operands of one join, and LEFT for RIGHT.
std::optional<Node> with_mirrored_join(const Node& core, const Node& join, const Analysis& analysis);

/// Forces the inner joins into the reverse order, rotated by `shift`, and moves their conditions to WHERE.
std::optional<Node> with_reordered_joins(const Node& core, std::size_t shift, const Analysis& analysis);

/// Exchanges the last two arms.
std::optional<Node> with_swapped_arms(const Node& compound, const Analysis& analysis);

/// These are other ways to write a core or a compound. Steps name them by position, so only append.
std::span<const Rewrite> equivalent_queries();

/// Says whether an item of FROM may be replaced by a subquery with the same visible columns.
bool is_wrappable(const Node& item, const Analysis& analysis);

Node without_index_hints(Node tree);

}  // namespace emifuzz::mutators::sql
