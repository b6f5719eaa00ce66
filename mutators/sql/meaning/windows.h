#pragma once

#include "mutators/sql/syntax/tree.h"

namespace emifuzz::mutators::sql {

/// Returns the window of a call in `core`, with all that it inherits from named ones.
Node window_of(const Node& call, const Node& core);
/// Says whether a window function may tell two peers apart by their order.
bool tells_peers_apart(const Node& call, const Node& core);

}  // namespace emifuzz::mutators::sql
