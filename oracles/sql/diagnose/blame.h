#pragma once

#include <optional>
#include <string>

#include "mutators/sql/meaning/dialect.h"
#include "oracles/sql/check/script.h"

/// Finds that without which a failing script holds.
namespace emifuzz::oracles::sql {

/// The highest bit whose optimisation the failure needs. A later optimisation tends to be the more specific,
/// and to rest on earlier ones such as the flattener.
std::optional<unsigned> blamed_bit(const Script& script, Database& database);

/// Whether the failure needs the optimiser at all.
bool needs_optimizer(const Script& script, Database& database);

/// "index i0" or the like; empty if none.
std::string blamed_index(const Script& script, Database& database);

/// `Diagnosis::blame`. `version` is SQLite's `sqlite3_libversion_number`.
std::string blame_for(const Script& script, Database& database, const mutators::sql::Dialect& dialect,
                      int version);

}  // namespace emifuzz::oracles::sql
