#pragma once

#include <string>
#include <vector>

#include "targets/sql/engine.h"

namespace emifuzz::oracles::sql {

using targets::sql::Row;
using targets::sql::Value;
using Rows = std::vector<Row>;

/// SQL for a value, on one line. A real has all its digits.
std::string literal_of(const Value& value);
/// One line for people, cut short if the rows are many or long.
std::string describe(const Rows& rows);

}  // namespace emifuzz::oracles::sql
