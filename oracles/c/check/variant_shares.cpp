#include "oracles/c/check/variant_shares.h"

#include <algorithm>
#include <cmath>

#include "mutators/c/bundle.h"
#include "targets/cc/opcodes.h"

namespace emifuzz::oracles::c {
namespace {

/// A block is an address in the compiler, and never has this bit.
constexpr std::uint32_t kOpcodeBit = 1U << 31U;
/// A short suite gets this many variants, as starting the tools would otherwise take most of its time.
constexpr double kFewestVariantsOfSuite = 24;

/// A fresh function is cheap to replace. Real code and seeds are scarce, and reach what no generator does.
double usual_variants_per_function(CaseKind::Origin origin) {
  switch (origin) {
    case CaseKind::Origin::fresh:
    case CaseKind::Origin::mutant: return 0.35;
    case CaseKind::Origin::real: return 0.7;
    case CaseKind::Origin::seed: break;
  }
  return 2;
}

}  // namespace

std::map<std::size_t, double> rarity_of_pieces(const Executor& executor, const Suite& suite,
                                               const std::vector<std::size_t>& chosen, const BatchRun& run) {
  std::map<std::size_t, std::vector<std::uint32_t>> traits = run.features_by_piece;
  const auto is_of_piece = [](std::string_view name) { return lang::piece_with_name(name).has_value(); };
  for (const auto& [name, opcodes] :
       cc::opcodes_by_function(executor.sandbox.read(cc::kProgramFile), is_of_piece))
    if (const auto piece = lang::piece_with_name(name))
      for (const std::uint32_t opcode : opcodes) traits[*piece].push_back(opcode | kOpcodeBit);
  std::map<std::size_t, double> rarities;
  for (const std::size_t index : chosen) {
    std::vector<std::uint32_t>& own = traits[index];
    std::ranges::sort(own);
    own.erase(std::unique(own.begin(), own.end()), own.end());
    rarities[index] =
        executor.setup.steering.rarity_of(own) / static_cast<double>(suite.pieces[index].text.size());
  }
  return rarities;
}

std::size_t variants_for(const Setup& setup, CaseKind::Origin origin, std::size_t functions,
                         std::size_t all) {
  const auto effort = [&](bool is_variant) {
    return static_cast<double>(setup.steering.emphasis.of(emphasis_key(CaseKind{origin, is_variant}.name())));
  };
  // Without the relation `reference`, a source is built only for the sake of its variants.
  const double usual = std::max({usual_variants_per_function(origin), setup.judges_source ? 0.0 : 2.0,
                                 kFewestVariantsOfSuite / static_cast<double>(all)});
  // Two factors that lie at opposite ends would starve one of the kinds.
  const double factor = std::clamp(effort(true) / effort(false), 0.5, 2.5);
  return static_cast<std::size_t>(std::ceil(static_cast<double>(functions) * usual * factor));
}

}  // namespace emifuzz::oracles::c
