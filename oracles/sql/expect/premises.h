#pragma once

#include <string_view>

#include "mutators/sql/meaning/determinacy.h"
#include "oracles/sql/check/relation.h"
#include "oracles/sql/database.h"

namespace emifuzz::oracles::sql {

/// Whether the rows that an obligation's probe returned satisfy it.
bool is_met(const m::Obligation& obligation, const Rows& rows);

/// Every relation presumes that each of its queries has one right result on this data. Says why one may not;
/// empty if all do. It does not look at what the queries returned.
std::string_view unmet_premise(const Experiment& experiment, Database& database);

/// Runs a query whose answer we will rely on, by the engine's plainest means.
Result ask_plainly(const std::string& sql, Database& database);

}  // namespace emifuzz::oracles::sql
