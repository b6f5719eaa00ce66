#pragma once

#include <vector>

#include "oracles/sql/product.h"

namespace emifuzz::oracles::sql {

System system_of(const Product& product);
std::vector<System> systems();

}  // namespace emifuzz::oracles::sql
