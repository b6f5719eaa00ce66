#pragma once

#include <string>
#include <string_view>

#include "mutators/sql/syntax/tree.h"

namespace emifuzz::mutators::sql {

/// The SQL of a tree, without a final semicolon. Parsing it gives the tree back.
std::string print(const Node& node);
/// The same, as if `replacement` stood where `site` does. It spares a copy of the tree.
std::string print(const Node& root, const Node& site, const Node& replacement);

/// A name as SQL: in double quotes if it is a keyword or is not a plain word.
std::string quote_name(std::string_view name);

}  // namespace emifuzz::mutators::sql
