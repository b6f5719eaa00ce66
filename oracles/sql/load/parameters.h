#pragma once

#include <map>
#include <string>
#include <string_view>

#include "oracles/sql/check/relation.h"
#include "oracles/sql/database.h"

namespace emifuzz::oracles::sql {

/// The parameters of a user's queries. Left unbound they would be NULL, and most queries would return
/// nothing.
class Parameters {
 public:
  /// False unless it is the shell's `.parameter set NAME VALUE`.
  bool learn(std::string_view dot_command);

  /// Puts a literal for each: the value that has been set, or else one that the column beside it has.
  void bind(Node& query, Database& database) const;

 private:
  std::map<std::string, Node> values_;
};

}  // namespace emifuzz::oracles::sql
