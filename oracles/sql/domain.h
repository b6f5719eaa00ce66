#pragma once

#include <memory>
#include <vector>

#include "oracles/sql/product.h"

namespace emifuzz::oracles::sql {

/// As `System::open`.
std::unique_ptr<Domain> open_domain(const Product& product, const DomainOptions& options);
/// As `System::examine`.
std::vector<HealthCheck> examine(const Product& product, const DomainOptions& options);

}  // namespace emifuzz::oracles::sql
