#pragma once

#include <optional>
#include <string_view>

#include "targets/sql/engine.h"

namespace emifuzz::targets::sql {

/// The answer to a statement that could reach beyond its own database, to a file, a role or the server;
/// nothing for one that may run. It goes by the first words, and so is a guard against mistakes, next to the
/// engine's own permissions.
std::optional<Result> refusal_of(std::string_view statement);

}  // namespace emifuzz::targets::sql
