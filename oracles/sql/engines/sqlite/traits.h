#pragma once

#include "oracles/sql/engines/traits.h"
#include "targets/sql/engine.h"

namespace emifuzz::oracles::sql {

const EngineTraits& sqlite_traits();

/// Reads a database file, or a script such as a dump. Throws `targets::Unavailable`.
UserData read_sqlite_data(const std::string& path, targets::sql::Engine& engine);

}  // namespace emifuzz::oracles::sql
