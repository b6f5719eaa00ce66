#include "oracles/system.h"

#include "oracles/c/system.h"
#include "oracles/sql/sqlite_system.h"

namespace emifuzz::oracles {

std::vector<System> systems() { return {sql::sqlite_system(), c::system()}; }

}  // namespace emifuzz::oracles
