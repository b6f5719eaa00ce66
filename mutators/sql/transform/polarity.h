#pragma once

#include "mutators/sql/meaning/analysis.h"

namespace emifuzz::mutators::sql {

/// What the whole query's result does when `node` grows: +1 it can only gain rows, -1 it can only lose some,
/// 0 neither is sure. A condition grows by being true more often; a query or a part of FROM, by gaining rows.
int polarity(const Node& node, const Analysis& analysis);

/// The same for the rows that enter a core, which a looser WHERE lets grow.
int polarity_of_input(const Node& core, const Analysis& analysis);

/// Whether each row of this part of FROM adds to the joined rows by itself, and no outer join makes up for
/// its absence.
bool contributes_row_by_row(const Node& item, const Analysis& analysis);

bool is_inner_join(const Node& node);
/// NATURAL or USING.
bool merges_columns(const Node& node);

}  // namespace emifuzz::mutators::sql
