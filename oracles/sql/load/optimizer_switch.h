#pragma once

#include "oracles/sql/database.h"

namespace emifuzz::oracles::sql {

/// Says whether `Language::optimizer_off` changes a plan on this build. An engine may accept a switch and
/// ignore it, and a relation that rests on the switch would then compare a query with itself.
bool optimizer_switch_has_effect(Database database);

}  // namespace emifuzz::oracles::sql
