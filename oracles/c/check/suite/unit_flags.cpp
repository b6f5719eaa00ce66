#include "oracles/c/check/suite/unit_flags.h"

#include <algorithm>

namespace emifuzz::oracles::c {
namespace {

/// Weighs how likely these flags are to show a bug that others do not. Loops are transformed most at -O3, and
/// most of all with wide vectors.
int weight_of_flags(const Words& flags, bool has_loop) {
  const std::string level = cc::level_of(flags);
  if (level == "-O0") return 2;
  if (!has_loop) return level == "-O3" ? 6 : 12;
  if (level != "-O2" && level != "-O3") return 10;
  return (level == "-O3" ? 30 : 20) * (std::ranges::any_of(flags, cc::names_processor) ? 2 : 1);
}

}  // namespace

std::size_t choose_flag_set(const Program& program, const lang::Unit& unit,
                            const std::vector<Words>& flag_sets, mutators::Random& random) {
  const bool has_loop = std::ranges::any_of(unit.functions, [&](NodeId function) {
    return std::ranges::any_of(program.subtree(function),
                               [&](NodeId id) { return lang::is_loop(program[id].kind); });
  });
  std::vector<int> weights;
  for (const Words& flags : flag_sets) weights.push_back(weight_of_flags(flags, has_loop));
  return random.weighted(weights);
}

}  // namespace emifuzz::oracles::c
