#pragma once

#include <functional>
#include <map>
#include <set>
#include <unordered_set>

#include "oracles/c/check/driver.h"

namespace emifuzz::oracles::c {

/// Shares out the CPU time and the new features of a check among its kinds of case. Sides are built together,
/// so each gets a part by its weight.
class KindMeter {
 public:
  /// The first round begins here. The steering must outlive the meter.
  explicit KindMeter(const Steering& steering);

  void add_batch(const Screening& screening, const std::function<CaseKind(const ScreenResult&)>& kind_of);
  /// Charges the time since the last round to the sides of this one.
  void end_round();
  [[nodiscard]] const std::map<CaseKind, KindFigures>& figures() const { return figures_; }

 private:
  const Steering& steering_;
  double round_began_;
  std::map<CaseKind, std::size_t> weights_;
  std::set<std::size_t> compared_;
  std::unordered_set<std::uint32_t> new_features_;
  std::map<CaseKind, KindFigures> figures_;
};

}  // namespace emifuzz::oracles::c
