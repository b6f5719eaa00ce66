#pragma once

#include <memory>
#include <string>
#include <vector>

#include "oracles/own/own_relations.h"
#include "oracles/sql/database.h"

namespace emifuzz::oracles::own {

/// Runs sides that are SQL, on the user's data followed by the spec's set-up. The engine and the data must
/// outlive it, and nothing else may use that engine.
std::unique_ptr<Runner> sql_runner(const sql::EngineTraits& traits, targets::sql::Engine& engine,
                                   const std::vector<std::string>& user_data);

}  // namespace emifuzz::oracles::own
