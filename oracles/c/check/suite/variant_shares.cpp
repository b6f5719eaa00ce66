#include "oracles/c/check/suite/variant_shares.h"

#include <algorithm>
#include <cmath>

namespace emifuzz::oracles::c {
namespace {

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
