#pragma once

#include "oracles/system.h"

namespace emifuzz::oracles::sql {

System sqlite_system();

}  // namespace emifuzz::oracles::sql
