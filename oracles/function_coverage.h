#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace emifuzz::oracles {

/// Says how much of one function of a target has run.
struct FunctionCoverage {
  std::string function;
  std::size_t blocks = 0;
  std::size_t reached = 0;
};

/// Lists the functions of `CaseChecker::watched_file` that have a symbol, with most blocks left first.
std::vector<FunctionCoverage> coverage_by_function(const std::string& file,
                                                   const std::function<bool(std::uint32_t block)>& has_run);

}  // namespace emifuzz::oracles
