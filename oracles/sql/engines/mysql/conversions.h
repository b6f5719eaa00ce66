#pragma once

#include "mutators/sql/meaning/analysis.h"

// MySQL and MariaDB convert any value to any type, and in some places the plan decides how. These functions
// keep such queries from the relations.

namespace emifuzz::oracles::sql::mysql {

/// These are the `TypeSystem::limit_in` and `TypeSystem::hazard_in` of both.
mutators::sql::Limit limit_in(const mutators::sql::Analysis& analysis);
mutators::sql::Hazard hazard_in(const mutators::sql::Analysis& analysis);

}  // namespace emifuzz::oracles::sql::mysql
