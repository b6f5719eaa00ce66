#pragma once

#include "oracles/domain.h"
#include "oracles/sql/check/relation.h"
#include "oracles/sql/database.h"

namespace emifuzz::oracles::sql {

/// Restates the failure under the plainest relation that still shows it, and shrinks its source. Both sides
/// are derived again for every candidate, so the result still meets its relation's precondition.
Failure reduce(const Failure& failure, Database& database, const m::Dialect& dialect,
               const ShrinkOptions& options);

}  // namespace emifuzz::oracles::sql
