#pragma once

#include <array>
#include <vector>

#include "mutators/sql/meaning/analysis.h"

namespace emifuzz::mutators::sql {

/// Returns A, NOT A and A IS NULL, of which exactly one is true on any row.
std::array<Node, 3> three_ways(const Node& predicate);

/// Either operand may be absent.
Node conjoin(Node left, Node right);
std::vector<const Node*> conjuncts_of(const Node& predicate);

/// Returns CASE WHEN `predicate` THEN 1 ELSE 0 END, which is never NULL and is opaque to the planner.
Node truth_of(Node predicate);

/// Says whether the node is AND or OR.
bool is_connective(const Node& node);

/// Says whether the node compares two values, which IS TRUE and IS FALSE do not.
bool is_comparison(const Node& node);

/// Says whether the node is a WHERE, ON or HAVING, or is joined into one by AND and OR. There only its truth
/// matters, and not its value, its type, or the difference between false and NULL.
bool is_filter(const Node& node, const Analysis& analysis);

}  // namespace emifuzz::mutators::sql
