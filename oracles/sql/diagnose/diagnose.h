#pragma once

#include <string>

#include "oracles/domain.h"
#include "oracles/sql/check/judge.h"

namespace emifuzz::oracles::sql {

/// Returns the `Failure::signature` of a wrong result that is not yet reduced.
std::string cheap_signature(const Script& script, const Node& query, Database& database);

Diagnosis diagnose(const Failure& failure, Database& database, const m::Dialect& dialect);

}  // namespace emifuzz::oracles::sql
