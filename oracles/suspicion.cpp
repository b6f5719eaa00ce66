#include "oracles/suspicion.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace emifuzz::oracles {
namespace {

constexpr std::size_t kMostSuspects = 5;

struct Runs {
  unsigned violating = 0;
  unsigned holding = 0;
};

struct Standing {
  double score = 0;
  /// This many of the function's blocks have that score.
  std::size_t blocks = 0;
};

}  // namespace

std::vector<Suspect> rank_suspects(const Spectrum& spectrum, const targets::coverage::Binary& binary) {
  if (spectrum.violating.empty() || spectrum.holding.empty()) return {};
  std::map<std::uint32_t, Runs> runs;
  for (const std::uint32_t block : spectrum.violating.front()) runs[block] = {};
  for (const targets::coverage::Blocks& group : spectrum.violating)
    for (const std::uint32_t block : group)
      if (const auto found = runs.find(block); found != runs.end()) ++found->second.violating;
  for (const targets::coverage::Blocks& group : spectrum.holding)
    for (const std::uint32_t block : group)
      if (const auto found = runs.find(block); found != runs.end()) ++found->second.holding;
  std::erase_if(runs, [&](const auto& entry) {
    const auto [violating, holding] = entry.second;
    return violating + holding >= spectrum.times || holding == spectrum.holding.size();
  });

  targets::coverage::Blocks blocks;
  for (const auto& [block, counts] : runs) blocks.push_back(block);
  const std::vector<std::string> names = binary.functions_at(blocks);
  std::map<std::string, Standing> standings;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    if (names[index].empty()) continue;
    const auto [violating, holding] = runs[blocks[index]];
    const double score =
        violating / std::sqrt(static_cast<double>(spectrum.violating.size() * (violating + holding)));
    Standing& standing = standings[names[index]];
    if (score > standing.score) standing = {score, 0};
    if (score == standing.score) ++standing.blocks;
  }

  std::vector<std::pair<std::string, Standing>> ranked(standings.begin(), standings.end());
  std::ranges::sort(ranked, std::greater(), [](const auto& entry) {
    return std::tie(entry.second.score, entry.second.blocks, entry.first);
  });
  std::vector<Suspect> suspects;
  for (const auto& [name, standing] : ranked)
    if (suspects.size() < kMostSuspects) suspects.push_back({name, std::round(standing.score * 100) / 100});
  return suspects;
}

}  // namespace emifuzz::oracles
