#pragma once

#include <string_view>

#include "mutators/sql/meaning/analysis.h"

namespace emifuzz::mutators::sql {

/// Why a query of a typed language may not mean what its tree does; empty if nothing says so.
std::string_view typed_hazard_in(const Analysis& analysis);

}  // namespace emifuzz::mutators::sql
