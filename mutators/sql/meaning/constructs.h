#pragma once

#include <string_view>
#include <vector>

#include "mutators/sql/syntax/tree.h"

namespace emifuzz::mutators::sql {

/// Returns the static names of the constructs in a statement, such as "left-join", sorted and without
/// repeats.
std::vector<std::string_view> constructs_in(const Node& statement);

}  // namespace emifuzz::mutators::sql
