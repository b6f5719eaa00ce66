#pragma once

#include "oracles/sql/engines/traits.h"

namespace emifuzz::oracles::sql {

const EngineTraits& sqlite_traits();

}  // namespace emifuzz::oracles::sql
