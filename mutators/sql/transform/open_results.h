#pragma once

#include <optional>

#include "mutators/sql/meaning/analysis.h"

namespace emifuzz::mutators::sql {

// A query with several right results can still be checked through these relatives, which may have only one.

/// Returns the query with more terms in the order of each aggregate, window and LIMIT that depends on one, or
/// nothing if it has none of those.
std::optional<Node> with_fixed_order(const Node& query, const Analysis& analysis);
/// Returns a query with the same rows in only some of the result columns, which go by their places.
std::optional<Node> with_columns(const Node& query, const std::vector<std::size_t>& kept,
                                 const Analysis& analysis);

}  // namespace emifuzz::mutators::sql
