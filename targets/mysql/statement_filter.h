#pragma once

#include <optional>
#include <set>
#include <string>

#include "targets/sql/engine.h"

namespace emifuzz::targets::mysql {

/// What the filter has to know of a session.
struct Surroundings {
  /// On a private server, the session's own lack of rights keeps functions and triggers inside its database.
  bool is_private = false;
  /// These are the names, in lower case, of the server's other databases.
  std::set<std::string> other_databases;
  bool has_backslash_escapes = true;
};

/// Refuses a statement that could reach beyond its own database: to a file, an account, another database or
/// the server. It guards against mistakes, and does not replace the server's own permissions.
std::optional<sql::Result> refusal_of(std::string_view statement, const Surroundings& surroundings);

}  // namespace emifuzz::targets::mysql
