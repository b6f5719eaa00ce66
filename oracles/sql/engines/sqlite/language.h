#pragma once

#include "mutators/sql/languages/language.h"

namespace emifuzz::oracles::sql {

using mutators::sql::sqlite_language;

}  // namespace emifuzz::oracles::sql
