#pragma once

#include "oracles/options.h"
#include "oracles/sql/engines/traits.h"
#include "targets/sql/engine.h"

namespace emifuzz::oracles::sql {

const EngineTraits& sqlite_traits();

/// Names a bit of SQLITE_TESTCTRL_OPTIMIZATIONS as the source of release 3.`minor` does, or else by its
/// value.
std::string sqlite_optimization_name(unsigned bit, int minor);

/// Reads a database file, or a script such as a dump. Throws `targets::Unavailable`.
UserData read_sqlite_data(const DomainOptions& options, targets::sql::Engine& engine);

}  // namespace emifuzz::oracles::sql
