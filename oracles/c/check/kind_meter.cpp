#include "oracles/c/check/kind_meter.h"

#include <algorithm>
#include <utility>

#include "targets/cpu_time.h"

namespace emifuzz::oracles::c {
namespace {

double cpu_seconds_with_children() { return targets::own_cpu_seconds() + targets::children_cpu_seconds(); }

std::size_t total_of(const std::map<CaseKind, std::size_t>& shares) {
  std::size_t total = 0;
  for (const auto& [kind, share] : shares) total += share;
  return total;
}

}  // namespace

KindMeter::KindMeter(const Steering& steering)
    : steering_(steering), round_began_(cpu_seconds_with_children()) {}

void KindMeter::add_batch(const Screening& screening,
                          const std::function<CaseKind(const ScreenResult&)>& kind_of) {
  const bool is_traced = std::ranges::any_of(screening.results, &ScreenResult::features);
  std::map<CaseKind, std::size_t> shares;
  for (const ScreenResult& result : screening.results) {
    const CaseKind kind = kind_of(result);
    weights_[kind] += result.weight;
    shares[kind] += is_traced ? result.features : result.weight;
    if ((result.state == State::agrees || result.state == State::differs) &&
        compared_.insert(result.side).second)
      ++figures_[kind].compared;
  }
  const std::size_t known = new_features_.size();
  for (const std::uint32_t feature : screening.features)
    if (!steering_.is_covered(feature)) new_features_.insert(feature);
  for (const auto& [kind, share] : shares)
    figures_[kind].new_features += (new_features_.size() - known) * share / total_of(shares);
}

void KindMeter::end_round() {
  const double now = cpu_seconds_with_children();
  const double spent = now - std::exchange(round_began_, now);
  for (const auto& [kind, weight] : weights_)
    figures_[kind].cpu_seconds +=
        spent * static_cast<double>(weight) / static_cast<double>(total_of(weights_));
  weights_.clear();
  compared_.clear();
}

}  // namespace emifuzz::oracles::c
