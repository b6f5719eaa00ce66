#pragma once

#include "oracles/system.h"

namespace emifuzz::oracles::c {

/// Describes C compilers, under the name "cc".
System system();

}  // namespace emifuzz::oracles::c
