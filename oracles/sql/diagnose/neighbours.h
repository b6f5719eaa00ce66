#pragma once

#include <cstddef>
#include <functional>

#include "oracles/sql/check/script.h"

namespace emifuzz::oracles::sql {

/// Applies a failure's step to sources that are one edit smaller, in an order that is random but always the
/// same, until `visit` returns false. Where the step does not apply, the script only runs the source. If the
/// failure is reduced, none of these scripts fails.
void for_each_neighbour(const Failure& failure, Database& database, const m::Dialect& dialect,
                        const std::function<bool(const Script&)>& visit);

}  // namespace emifuzz::oracles::sql
