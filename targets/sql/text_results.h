#pragma once

#include <cstdint>
#include <string_view>

#include "targets/sql/engine.h"

/// These functions serve the engines that return their values as text, and do not count their own steps.
namespace emifuzz::targets::sql {

/// Returns an integer where one fits, so that the type in which a plan computes a number does not matter.
Value exact_number(std::string_view text);
/// NaN stays text, as it equals itself in SQL.
Value real_number(std::string_view text);

/// Counts the rows of a result as they are read, and their texts, of which a few can fill the memory too.
class ResultSize {
 public:
  explicit ResultSize(std::size_t most_rows) : most_rows_(most_rows) {}
  /// Returns false once the result is too large.
  bool add(const Row& row);

 private:
  std::size_t most_rows_;
  std::size_t rows_ = 0;
  std::size_t bytes_ = 0;
};
/// Hashes every two neighbouring names of operators in the lines of a plan.
PlanFeatures features_of_plan(const Result& plan);

/// Converts the limit of steps for this statement to time. Going past that time never makes a finding.
std::int64_t milliseconds_for(std::string_view statement, const Limits& limits);
std::uint64_t steps_for(double milliseconds);

}  // namespace emifuzz::targets::sql
