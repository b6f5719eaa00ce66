#pragma once

#include "mutators/sql/languages/language.h"

namespace emifuzz::oracles::sql {

const mutators::sql::Language& mysql_language();
const mutators::sql::Language& mariadb_language();

}  // namespace emifuzz::oracles::sql
