#pragma once

#include <cstdint>
#include <string_view>

#include "targets/sql/engine.h"

/// For the engines that give their results as text, and do not count their own steps.
namespace emifuzz::targets::sql {

/// An integer if it is one and fits, so that the type in which a plan computes it does not matter.
Value exact_number(std::string_view text);
/// NaN stays text, as it equals itself in SQL.
Value real_number(std::string_view text);

/// Turns the lines of a plan into one row, with a hash for every two neighbouring names of operators.
Result features_of_plan(Result plan);

/// The time that stands for the limit of steps on this statement. Going past it never makes a finding.
std::int64_t milliseconds_for(std::string_view statement, const Limits& limits);
std::uint64_t steps_for(std::int64_t milliseconds);

}  // namespace emifuzz::targets::sql
