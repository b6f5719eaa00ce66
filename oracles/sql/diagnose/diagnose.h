#pragma once

#include <string>

#include "oracles/domain.h"
#include "oracles/sql/check/judge.h"

namespace emifuzz::oracles::sql {

/// What can be said of a wrong result before it is reduced: see `Failure::signature`.
std::string cheap_signature(const Ruling& ruling, const Node& query, Database& database);

/// `version` is SQLite's `sqlite3_libversion_number`.
Diagnosis diagnose(const Failure& failure, Database& database, const m::Dialect& dialect, int version);

}  // namespace emifuzz::oracles::sql
