#pragma once

#include <vector>

#include "oracles/sql/product.h"

namespace emifuzz::oracles::sql {

System system_of(const Product& product);
std::vector<System> systems();

/// These implement `System::open` and `System::examine`.
Domain open_domain(const Product& product, const DomainOptions& options);
std::vector<HealthCheck> examine(const Product& product, const DomainOptions& options);

}  // namespace emifuzz::oracles::sql
