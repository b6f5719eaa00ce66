#pragma once

#include "mutators/sql/types/type_system.h"

namespace emifuzz::oracles::sql::mysql {

/// Returns how MySQL and MariaDB type their expressions, and which of those the generator writes.
mutators::sql::TypeSystem type_system();

}  // namespace emifuzz::oracles::sql::mysql
