#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/sql/check/relation.h"

namespace emifuzz::oracles::sql {

/// A trait is a construct that has code of its own in a planner.
using Traits = std::set<std::string_view>;

enum class Level : std::uint8_t { schema, query, expression };

void add_traits(const Node& statement, const m::Language& language, Traits& traits);
/// The last statement is the query.
Traits traits_of(const std::vector<Node>& statements, const m::Language& language);
/// Keeps the traits of this level and of those before it.
Traits down_to(Level level, const Traits& traits);

/// Writes the symptom, and the constructs of a reduced case in the words of SQL.
std::string title_of(std::string_view symptom, const std::vector<Node>& statements,
                     const m::Language& language);

}  // namespace emifuzz::oracles::sql
