#pragma once

#include <string_view>

#include "mutators/sql/meaning/analysis.h"

namespace emifuzz::mutators::sql {

/// Says why a query may not mean what its tree does to an engine with sorts, or returns an empty string.
std::string_view sort_hazard_in(const Analysis& analysis);

}  // namespace emifuzz::mutators::sql
