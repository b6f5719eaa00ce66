#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/sql/syntax/tree.h"
#include "oracles/sql/check/script.h"
#include "oracles/system.h"

namespace emifuzz::oracles::sql {

/// Parses the rows that `describe` wrote, each as a list of literals. Returns nothing if they were cut short.
std::optional<std::vector<m::Node>> rows_in(std::string_view description);

/// The side of a finding that is known to be wrong, as a script of its own.
struct WrongQuery {
  Script::Role role;
  std::vector<std::string> set_up;
  std::vector<std::string> queries;
  /// These two are as `describe` writes rows.
  std::string actual;
  std::string right;
  /// These releases return the right rows.
  std::vector<std::string> right_releases;
  /// On these the two sides agree, but on other rows than the right ones.
  std::vector<std::string> wrong_releases;
  /// The diagnosis has blamed this side too, so its witnesses and cures are about it.
  bool is_diagnosed = false;
};

/// Weighs the diagnosis and the answers of other releases, of which the latter count more. Returns nothing
/// if neither tells which side is wrong.
std::optional<WrongQuery> wrong_query_of(const BugReport& bug, const Script& script);

}  // namespace emifuzz::oracles::sql
