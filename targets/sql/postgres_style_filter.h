#pragma once

#include <optional>
#include <string_view>

#include "targets/sql/engine.h"

namespace emifuzz::targets::sql {

/// The filter cannot see what a function will do. So it lets one be defined only where the engine's own
/// permissions keep it inside the database.
enum class Code : std::uint8_t { refused, allowed };
/// Refuses a statement that could reach beyond its own database, to a file, a role or the server. It reads
/// only the first words, so it guards against mistakes and does not replace the engine's own permissions.
/// It knows PostgreSQL's comments and verbs, and is not safe for an engine that reads others.
std::optional<Result> postgres_style_refusal(std::string_view statement, Code code = Code::refused);

}  // namespace emifuzz::targets::sql
