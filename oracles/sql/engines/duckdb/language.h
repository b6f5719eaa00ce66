#pragma once

#include "mutators/sql/languages/language.h"

namespace emifuzz::oracles::sql {

using mutators::sql::duckdb_language;

}  // namespace emifuzz::oracles::sql
