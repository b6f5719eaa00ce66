#pragma once

#include <vector>

#include "mutators/sql/meaning/dialect.h"
#include "oracles/sql/product.h"

namespace emifuzz::oracles::sql {

/// Asks an engine what it has of its language.
mutators::sql::Dialect probe_dialect(targets::sql::Engine& engine, const mutators::sql::Language& language);

/// As `System::open`.
Domain open_domain(const Product& product, const DomainOptions& options);
/// As `System::examine`.
std::vector<HealthCheck> examine(const Product& product, const DomainOptions& options);

}  // namespace emifuzz::oracles::sql
