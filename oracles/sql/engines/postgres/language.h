#pragma once

#include "mutators/sql/languages/language.h"

namespace emifuzz::oracles::sql {

const mutators::sql::Language& postgres_language();

}  // namespace emifuzz::oracles::sql
