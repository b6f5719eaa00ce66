#pragma once

#include <string>
#include <string_view>

#include "mutators/sql/syntax/syntax.h"

namespace emifuzz::mutators::sql {

/// Returns the SQL of a tree, without a final semicolon. Parsing it gives the tree back.
std::string print(const Node& node, const Syntax& syntax);

/// Rewrites what the engine would reject in a tree: see `Syntax::adapt`.
void adapt(Node& statement, const Syntax& syntax);

/// Adapts a copy of the tree and prints it. Every tree that emifuzz builds reaches an engine this way.
std::string spell(const Node& statement, const Syntax& syntax);
/// Spells a numbered tree as if `replacement` stood where its node `site` does.
std::string spell(const Node& root, const Node& site, const Node& replacement, const Syntax& syntax);

/// Returns a name as SQL, which is in quotes if it is a keyword or is not a plain word.
std::string quote_name(std::string_view name, const Syntax& syntax);

}  // namespace emifuzz::mutators::sql
