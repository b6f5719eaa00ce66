#pragma once

#include <string_view>
#include <vector>

#include "mutators/sql/syntax/tree.h"

namespace emifuzz::mutators::sql {

/// The grammar rules that a statement uses, such as "left-join", sorted and without repeats. The names are
/// static.
std::vector<std::string_view> constructs_in(const Node& statement);

}  // namespace emifuzz::mutators::sql
