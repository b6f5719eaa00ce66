#pragma once

#include <optional>
#include <string>

#include "oracles/sql/script.h"

/// Finds that without which a failing script holds.
namespace emifuzz::oracles::sql {

/// The highest bit whose optimisation the failure needs. A later optimisation tends to be the more specific,
/// and to rest on earlier ones such as the flattener.
std::optional<unsigned> blamed_bit(const Script& script, Database& database);

/// "index i0" or the like; empty if none.
std::string blamed_index(const Script& script, Database& database);

/// `Diagnosis::blame`. `version` is the engine's `sqlite3_libversion_number`.
std::string blame_for(const Script& script, Database& database, int version);

}  // namespace emifuzz::oracles::sql
