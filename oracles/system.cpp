#include "oracles/system.h"

namespace emifuzz::oracles {

std::vector<System> systems() { return {}; }

}  // namespace emifuzz::oracles
