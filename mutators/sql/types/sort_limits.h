#pragma once

#include "mutators/sql/meaning/analysis.h"

namespace emifuzz::mutators::sql {

/// Says why a query may not mean what its tree does to an engine with sorts.
Limit sort_limit_in(const Analysis& analysis);
/// Says whether one part of a query is understood down to its types, whatever the rest is.
bool is_well_typed(const Node& part, const Analysis& analysis);
/// Says whether a term of ORDER BY may mean a result that has no alias, and not the column of its name.
bool may_order_by_implicit_name(const Node& select, const Analysis& analysis);

}  // namespace emifuzz::mutators::sql
