#pragma once

#include <cstddef>
#include <vector>

#include "mutators/sql/syntax/tree.h"

namespace emifuzz::mutators::sql {

/// Removes the statements from `first` to `last` (exclusive), and all that need them: the rows, indexes and
/// triggers of a table, the views on it, and the views on those.
std::vector<Node> without_dependents(const std::vector<Node>& statements, std::size_t first,
                                     std::size_t last);

}  // namespace emifuzz::mutators::sql
