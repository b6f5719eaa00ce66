#pragma once

#include "oracles/system.h"

namespace emifuzz::oracles::sql {

System sqlite_system();
System postgres_system();
System duckdb_system();

}  // namespace emifuzz::oracles::sql
