#pragma once

#include <array>
#include <vector>

#include "mutators/sql/meaning/analysis.h"

namespace emifuzz::mutators::sql {

/// A, NOT A and A IS NULL: on any row, exactly one is true.
std::array<Node, 3> three_ways(const Node& predicate);

/// `left` AND `right`; either may be absent.
Node conjoin(Node left, Node right);
std::vector<const Node*> conjuncts_of(const Node& predicate);

/// CASE WHEN `predicate` THEN 1 ELSE 0 END: never NULL, and opaque to the planner.
Node truth_of(Node predicate);

/// AND or OR.
bool is_connective(const Node& node);

/// =, <, IS and their kin, but not IS TRUE or IS FALSE.
bool is_comparison(const Node& node);

/// Whether it is a WHERE, ON or HAVING, or is joined into one by AND and OR. There only whether it is true
/// matters: not its value, its type, or the difference between false and NULL.
bool is_filter(const Node& node, const Analysis& analysis);

}  // namespace emifuzz::mutators::sql
