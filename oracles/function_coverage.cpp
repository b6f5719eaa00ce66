#include "oracles/function_coverage.h"

#include <algorithm>
#include <map>
#include <utility>

#include "targets/coverage/binary.h"

namespace emifuzz::oracles {

std::vector<FunctionCoverage> coverage_by_function(const std::string& file,
                                                   const std::function<bool(std::uint32_t block)>& has_run) {
  const std::optional<targets::coverage::Binary> binary = targets::coverage::Binary::read(file);
  if (!binary) return {};
  const targets::coverage::Blocks blocks = binary->blocks();
  const std::vector<std::string> names = binary->functions_at(blocks);
  std::map<std::string_view, FunctionCoverage> by_name;
  for (std::size_t place = 0; place < blocks.size(); ++place) {
    if (names[place].empty()) continue;
    FunctionCoverage& reach = by_name[names[place]];
    ++reach.blocks;
    reach.reached += has_run(blocks[place]) ? 1 : 0;
  }
  std::vector<FunctionCoverage> all;
  for (const auto& [name, reach] : by_name) all.push_back({std::string(name), reach.blocks, reach.reached});
  std::ranges::sort(all, std::greater(), [](const FunctionCoverage& reach) {
    return std::pair(reach.blocks - reach.reached, std::string_view(reach.function));
  });
  return all;
}

}  // namespace emifuzz::oracles
