#pragma once

#include <vector>

#include "mutators/sql/syntax/tree.h"

namespace emifuzz::mutators::sql {

/// Returns nodes that might stand in for this one, boldest first. They need not mean the same, or even be
/// valid: the reducer keeps one only if the failure stays.
std::vector<Node> simplifications(const Node& node);

}  // namespace emifuzz::mutators::sql
