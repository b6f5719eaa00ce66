#pragma once

#include <optional>
#include <span>

#include "mutators/sql/meaning/analysis.h"

namespace emifuzz::mutators::sql {

/// Gives another way to write a node, or nothing where it does not apply.
using Rewrite = std::optional<Node> (*)(const Node& node, const Analysis& analysis);

/// Says whether SQLite treats the node as an ordinary value. It reads some literals as column numbers or as
/// parts of an operator, and `x IN (y)` otherwise than a longer list.
bool is_replaceable(const Node& node, const Analysis& analysis);

/// Applies `rewrite` to an expression, and gives the result only if it keeps the affinity and the collation,
/// or stands where neither matters.
std::optional<Node> rewritten(const Node& expression, Rewrite rewrite, const Analysis& analysis);

/// Each of these keeps the value of an expression, on every row. Steps name them by position, so only append.
std::span<const Rewrite> equivalent_expressions();

/// Compares row values by their parts, or writes their BETWEEN as two comparisons.
std::optional<Node> without_row_operator(const Node& node, const Analysis& analysis);
/// Writes -1.5 as 0 - 1.5.
std::optional<Node> as_difference(const Node& node, const Analysis& analysis);

/// Exchanges the operands of AND or OR.
std::optional<Node> commuted(const Node& node, const Analysis& analysis);
/// Writes a < b as b > a, where both use the same collation.
std::optional<Node> mirrored_comparison(const Node& node, const Analysis& analysis);
std::optional<Node> de_morgan(const Node& node, const Analysis& analysis);

}  // namespace emifuzz::mutators::sql
