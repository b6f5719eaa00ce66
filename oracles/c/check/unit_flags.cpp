#include "oracles/c/check/unit_flags.h"

#include <algorithm>

namespace emifuzz::oracles::c {
namespace {

constexpr std::size_t kSetsPerUnit = 2;

/// Weighs how likely these flags are to show a bug that others do not. Loops are transformed most at -O3.
int weight_of_flags(const Words& flags, bool has_loop) {
  const auto has = [&](std::string_view flag) { return is_among(flag, flags); };
  if (has("-O0")) return 1;
  if (has("-O3")) return has_loop ? 80 : 6;
  return has("-O1") ? 12 : has("-Os") ? 6 : 10;
}

}  // namespace

std::vector<std::size_t> choose_flag_sets(const Program& program, const lang::Unit& unit,
                                          const std::vector<Words>& flag_sets, mutators::Random& random) {
  const bool has_loop = std::ranges::any_of(unit.functions, [&](lang::NodeId function) {
    return program.contains(function, lang::Kind::for_loop);
  });
  std::vector<int> weights;
  for (const Words& flags : flag_sets) weights.push_back(weight_of_flags(flags, has_loop));
  std::vector<std::size_t> sets;
  while (sets.size() < std::min(flag_sets.size(), kSetsPerUnit))
    weights[sets.emplace_back(random.weighted(weights))] = 0;
  return sets;
}

}  // namespace emifuzz::oracles::c
