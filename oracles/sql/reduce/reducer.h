#pragma once

#include "mutators/sql/shrink/candidate.h"
#include "oracles/domain.h"
#include "oracles/sql/check/relation.h"
#include "oracles/sql/database.h"

namespace emifuzz::oracles::sql {

/// The source case and the step from which a failure's script was derived.
struct Derivation {
  m::Candidate current;
  Step step;
};

/// Returns nothing for a script that only states its relation.
std::optional<Derivation> derivation_of(const Failure& failure, const m::Syntax& syntax);

/// Restates the failure under the plainest relation that still shows it, and shrinks its source. Both sides
/// are derived again for every candidate, so the result still meets its relation's precondition.
Failure reduce(const Failure& failure, Database& database, const m::Dialect& dialect,
               const ShrinkOptions& options);

}  // namespace emifuzz::oracles::sql
