#pragma once

#include "oracles/system.h"

namespace emifuzz::oracles::own {

/// Any program, under the relations of a spec.
System command_system();

}  // namespace emifuzz::oracles::own
