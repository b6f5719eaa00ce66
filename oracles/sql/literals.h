#pragma once

#include <string>
#include <vector>

#include "mutators/sql/syntax/syntax.h"
#include "targets/sql/engine.h"

namespace emifuzz::oracles::sql {

using targets::sql::Row;
using targets::sql::Value;
using Rows = std::vector<Row>;

/// Returns the text that a value holds, or nothing if it has another type.
std::string text_of(const Value& value);
/// Writes a value as SQL, on one line. A real keeps all its digits.
std::string literal_of(const Value& value, const mutators::sql::Syntax& syntax = mutators::sql::kNotation);
/// Writes rows as one line for people, which is cut short if they are many or long.
std::string describe(const Rows& rows);

}  // namespace emifuzz::oracles::sql
