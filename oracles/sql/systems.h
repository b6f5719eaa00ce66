#pragma once

#include <vector>

#include "oracles/sql/engine_kind.h"

namespace emifuzz::oracles::sql {

System system_of(const EngineKind& engine_kind);
std::vector<System> systems();

/// These implement `System::open` and `System::examine`.
Domain open_domain(const EngineKind& engine_kind, const DomainOptions& options);
std::vector<HealthCheck> examine(const EngineKind& engine_kind, const DomainOptions& options);

}  // namespace emifuzz::oracles::sql
