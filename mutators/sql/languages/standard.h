#pragma once

#include "mutators/sql/languages/language.h"

namespace emifuzz::mutators::sql {

/// Returns what the engines that keep close to the SQL standard share. Such an engine starts from this
/// language, and changes what it does otherwise.
Language standard_language();

/// Types an expression by the standard's rules: see `TypeSystem::type_of`.
Type type_with_sort(const Node& expression, const Analysis& analysis);

/// Spells the liberties of a tree as the standard does: see `Syntax::adapt`.
void standardise(Node& statement);

}  // namespace emifuzz::mutators::sql
