#pragma once

#include <optional>
#include <vector>

#include "mutators/sql/meaning/analysis.h"

namespace emifuzz::mutators::sql {

// Each of these spells a construct out as the standard or the engine's manual defines it, or declines.

/// Returns a core with ON in place of each USING and NATURAL.
std::optional<Node> using_as_on(const Node& core, const Analysis& analysis);
/// Returns a core for each grouping set, whose rows add up to those of `core`. With `total_needs_rows`, the
/// empty set makes no group of no rows.
std::vector<Node> grouping_sets_apart(const Node& core, const Analysis& analysis, bool total_needs_rows);
/// Returns a comparison or a search under a collation as one of folded texts.
std::optional<Node> collation_as_folding(const Node& test, const Analysis& analysis);
/// Exchanges UNBOUNDED and an offset that no partition can reach, at one end of a frame.
std::optional<Node> with_other_far_bound(const Node& frame, std::size_t end);
/// Returns `greatest`, `least`, `coalesce` or `nullif` as a CASE.
std::optional<Node> call_as_case(const Node& call, const Analysis& analysis);

/// Returns IN, ANY or ALL as a CASE over two EXISTS, which keeps its value in any place.
std::optional<Node> quantifier_as_exists(const Node& test, const Analysis& analysis);
/// A window function, and a correlated subquery with the same value in every row.
struct WindowAndSubquery {
  Node window_call;
  Node subquery;
};

/// Takes a rank by one key, or an aggregate over a whole partition, among the results of a core with one
/// table.
std::optional<WindowAndSubquery> window_as_subquery(const Node& call, const Node& core,
                                                    const Analysis& analysis);

}  // namespace emifuzz::mutators::sql
