#pragma once

#include "oracles/sql/engine_kind.h"

namespace emifuzz::oracles::sql {

/// Reads a database file, a folder that EXPORT DATABASE has written, or SQL. Throws `targets::Unavailable`.
UserData read_duckdb_data(const DomainOptions& options, targets::sql::Engine& engine);

}  // namespace emifuzz::oracles::sql
