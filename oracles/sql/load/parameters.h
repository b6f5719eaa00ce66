#pragma once

#include <map>
#include <string>
#include <string_view>

#include "oracles/sql/check/relation.h"
#include "oracles/sql/database.h"

namespace emifuzz::oracles::sql {

/// Gives values to the parameters of a user's queries. Left unbound they would be NULL, and most queries
/// would return nothing.
class Parameters {
 public:
  /// Returns false unless the command is the shell's `.parameter set NAME VALUE`.
  bool learn(std::string_view dot_command, const m::Syntax& syntax);

  /// Replaces each parameter by the value that was set, or else by one from the column beside it.
  void bind(Node& query, Database& database) const;

 private:
  std::map<std::string, Node> values_;
};

}  // namespace emifuzz::oracles::sql
