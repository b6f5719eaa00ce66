#include "oracles/system.h"

#include "oracles/c/system.h"

namespace emifuzz::oracles {

std::vector<System> systems() { return {c::system()}; }

}  // namespace emifuzz::oracles
