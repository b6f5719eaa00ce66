#pragma once

#include <string>
#include <vector>

#include "mutators/sql/syntax/syntax.h"

namespace emifuzz::oracles::sql {

/// What the statements of a set-up have left in force, besides the schema and the rows.
struct Session {
  /// An error, or a rollback of ours, would end this transaction.
  bool is_in_transaction = false;
  /// This holds the last statement for each setting that has not been reset.
  std::vector<std::string> settings;
  std::vector<std::string> settings_at_begin;

  void follow(const std::string& statement, const mutators::sql::Syntax& syntax, bool settings_roll_back);
};

/// Says whether the statement begins or ends a transaction or a savepoint, or is about one.
bool controls_transaction(const std::string& statement, const mutators::sql::Syntax& syntax);

}  // namespace emifuzz::oracles::sql
