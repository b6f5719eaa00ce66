#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace emifuzz::fuzzer::campaign {

/// Says how much of a campaign's CPU time goes to triage.
struct Budget {
  static constexpr double kShare = 0.23;
  /// Past this share, failures that look like known bugs are left waiting.
  static constexpr double kStaleShare = 0.125;
  /// Triage may spend this much beyond its share, so that the first findings are reduced at once.
  static constexpr double kAdvanceSeconds = 3;
  static constexpr double kRepeatsToHalveShare = 60;
  static constexpr double kLeastPartOfShare = 0.3;
  static constexpr double kWrapUpShare = 0.1;
  /// This much may be spent at the end, so that a campaign with failures has a finding to show.
  static constexpr double kFirstResultSeconds = 30;

  /// Both times include the reductions in progress.
  double cpu_seconds = 0;
  double triage_cpu_seconds = 0;
  std::uint64_t cases = 0;
  /// So many reductions in a row have found no new group.
  std::uint64_t repeats = 0;

  /// Each reduction that only finds a known group again makes the next less likely to find a new one.
  [[nodiscard]] double credit(double share = kShare) const {
    share *= std::max(kLeastPartOfShare,
                      kRepeatsToHalveShare / (kRepeatsToHalveShare + static_cast<double>(repeats)));
    return std::max(share * cpu_seconds, kAdvanceSeconds * share / kShare) - triage_cpu_seconds;
  }
  [[nodiscard]] bool allows_promising_work() const { return credit() > 0; }
  [[nodiscard]] bool allows_stale_work() const { return credit(kStaleShare) > 0; }

  /// Returns what one attempt at a reduction may use, so that no one finding holds up the others. It goes by
  /// what a case costs, which is milliseconds for one target and seconds for another, and doubles with each
  /// attempt.
  [[nodiscard]] double slice(unsigned attempts) const {
    const double case_seconds = (cpu_seconds - triage_cpu_seconds) / static_cast<double>(cases + 1);
    return std::ldexp(std::clamp(20 * case_seconds, 2.0, 60.0), static_cast<int>(attempts));
  }

  /// Returns what triage may still use once a run that took `run_cpu_seconds` has reached its limit.
  [[nodiscard]] double wrap_up(double run_cpu_seconds) const {
    return std::min(credit(), std::max(kWrapUpShare * run_cpu_seconds, kAdvanceSeconds));
  }
};

}  // namespace emifuzz::fuzzer::campaign
