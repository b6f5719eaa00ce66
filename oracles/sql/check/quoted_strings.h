#pragma once

#include <string_view>

#include "oracles/sql/database.h"

namespace emifuzz::oracles::sql {

/// An engine with a `Syntax::strict_name_quote` reads a word in other quotes as a string if nothing has that
/// name. This makes strings of such words in the numbered tree of `written`. The engine says which they are.
void resolve_quoted_strings(m::Node& query, std::string_view written, Database& database);

}  // namespace emifuzz::oracles::sql
