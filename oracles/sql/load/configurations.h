#pragma once

#include <string>
#include <vector>

#include "oracles/configurations.h"
#include "oracles/sql/check/relation.h"
#include "oracles/sql/database.h"

/// These functions turn the rows of a covering array into commands for an engine.
namespace emifuzz::oracles::sql {

/// Throws `targets::Unavailable`.
Configurations configurations_for(const DomainOptions& options, Database& database);

/// Returns the settings that no relation of the model changes, as the first statements of a case.
std::string fixed_settings(const Configurations& configurations, const Configurations::Stop& stop);

/// Returns the other settings as a step's arguments, with a NULL between the two rows, so that the reducer
/// can drop them one by one. A row without a partner has the first value of each for its source.
std::vector<Node> changing_settings(const Configurations& configurations, const Configurations::Stop& stop);

}  // namespace emifuzz::oracles::sql
