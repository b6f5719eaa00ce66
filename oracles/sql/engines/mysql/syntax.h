#pragma once

#include "mutators/sql/syntax/syntax.h"

namespace emifuzz::oracles::sql::mysql {

/// Returns the syntax that MySQL and MariaDB have under their default sql_mode.
const mutators::sql::Syntax& syntax();

}  // namespace emifuzz::oracles::sql::mysql
