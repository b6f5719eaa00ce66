#pragma once

#include <string>
#include <vector>

#include "oracles/configurations.h"
#include "oracles/sql/check/relation.h"
#include "oracles/sql/database.h"

/// The rows of a covering array, as commands for an engine.
namespace emifuzz::oracles::sql {

/// Throws `targets::Unavailable`.
Configurations configurations_for(const DomainOptions& options, Database& database);

/// The settings that no relation of the model changes, as the first statements of a case.
std::string fixed_settings(const Configurations& configurations, const Configurations::Stop& stop);

/// The other settings, as the arguments of a step: strings, with a NULL between the two rows. The reducer can
/// then drop them one by one. A row without a partner has the first value of each for its source.
std::vector<Node> changing_settings(const Configurations& configurations, const Configurations::Stop& stop);

}  // namespace emifuzz::oracles::sql
