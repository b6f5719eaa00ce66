#pragma once

#include <string_view>

#include "mutators/sql/syntax/syntax.h"

namespace emifuzz::mutators::sql {

// These judge a statement by its first words, so they also serve for one that the parser does not know.

/// Says whether the statement changes a setting of the session.
bool is_setting_statement(std::string_view statement, const Syntax& syntax);
/// Returns the statement after an EXPLAIN and its options, or else the whole.
std::string_view without_explain(std::string_view statement, const Syntax& syntax);

}  // namespace emifuzz::mutators::sql
