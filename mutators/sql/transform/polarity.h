#pragma once

#include "mutators/sql/meaning/analysis.h"

namespace emifuzz::mutators::sql {

/// When `node` grows, the whole query's result can only gain rows (+1), can only lose some (-1), or may do
/// either (0). A condition grows by being true more often; a query or a part of FROM, by gaining rows.
int polarity(const Node& node, const Analysis& analysis);

/// Returns the polarity of the rows that enter a core, which a looser WHERE lets grow.
int polarity_of_input(const Node& core, const Analysis& analysis);

/// Says whether each row of this part of FROM adds to the joined rows by itself, and no outer join makes up
/// for its absence.
bool contributes_row_by_row(const Node& item, const Analysis& analysis);

bool is_inner_join(const Node& node);
/// Says whether the node is a NATURAL or USING join.
bool merges_columns(const Node& node);

}  // namespace emifuzz::mutators::sql
