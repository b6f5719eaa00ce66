#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "oracles/sql/check/relation.h"
#include "oracles/sql/check/script.h"

namespace emifuzz::oracles::sql {

/// Another way to compute the wrong side, which returns the right rows.
struct Witness {
  /// The description completes "The right rows come back".
  std::string description;
  /// This is the other query, if the witness has one that runs on the same database.
  std::string query;
};

struct WrongSide {
  Script::Role role;
  Rows right_rows;
  std::vector<Witness> witnesses;
};

/// A violated relation shows that one side is wrong, and not which. This blames a side only if it changes its
/// rows to meet the relation once it gets less help from the optimiser or from indexes, if something else
/// confirms that, and if the other side stays as it is.
std::optional<WrongSide> find_wrong_side(const Script& script, const Observation& seen, Database& database,
                                         const m::Dialect& dialect,
                                         std::span<const Relation* const> relations);

}  // namespace emifuzz::oracles::sql
