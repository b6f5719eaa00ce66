#pragma once

#include "oracles/sql/database.h"

namespace emifuzz::oracles::sql {

/// Whether the set-up may have broken what the engine takes on trust, so that even corruption would be no
/// fault of the engine's.
bool is_tampered_with(Database& database);

/// Whether the engine describes some table otherwise than our catalog does. Every precondition rests on that.
bool catalog_is_mistaken(Database& database);

}  // namespace emifuzz::oracles::sql
