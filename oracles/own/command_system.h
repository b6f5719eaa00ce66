#pragma once

#include "oracles/system.h"

namespace emifuzz::oracles::own {

/// Describes the target `command`, which is any program under the relations of a spec.
System command_system();

}  // namespace emifuzz::oracles::own
