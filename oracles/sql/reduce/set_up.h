#pragma once

#include <functional>
#include <string>
#include <vector>

#include "mutators/sql/languages/language.h"

namespace emifuzz::oracles::sql {

using SetUp = std::vector<std::string>;

/// Gives each row of an INSERT a statement of its own.
SetUp row_by_row(const SetUp& set_up, const mutators::sql::Syntax& syntax);
/// Says whether a set-up has to be reduced before a failure on it is stored, or given to the reducer.
bool is_large(const SetUp& set_up);

/// Drops the rows and the other statements that a failure can do without. It works on text,
/// since trees of a whole database would be too large, and gives up after building some 100 MB.
SetUp reduce_set_up(SetUp set_up, const mutators::sql::Syntax& syntax,
                    const std::function<bool(const SetUp&)>& still_fails);

}  // namespace emifuzz::oracles::sql
