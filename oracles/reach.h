#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace emifuzz::oracles {

/// How much of one function of a target has run.
struct Reach {
  std::string function;
  std::size_t blocks = 0;
  std::size_t reached = 0;
};

/// For each function of `Domain::watched_file` that has a symbol; those with most blocks left come first.
std::vector<Reach> reach_in(const std::string& file, const std::function<bool(std::uint32_t block)>& has_run);

}  // namespace emifuzz::oracles
