#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "oracles/sql/database.h"

namespace emifuzz::oracles::sql {

/// Returns the statement that an EXECUTE runs, with the arguments in place of its parameters. Returns nothing
/// if the statement is no EXECUTE, or if that text might mean something else.
std::optional<std::string> query_executed_by(std::string_view execute, Database& database);

}  // namespace emifuzz::oracles::sql
