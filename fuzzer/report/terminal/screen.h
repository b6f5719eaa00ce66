#pragma once

#include <deque>
#include <optional>
#include <string>

#include "fuzzer/campaign/supervisor.h"
#include "fuzzer/report/terminal/console.h"

namespace emifuzz::fuzzer::report {

/// The live status of a campaign. It learns rates and times by watching the progress that it is given.
class Screen {
 public:
  static constexpr std::size_t kColumns = 79;

  explicit Screen(Style style) : style_(style) {}

  /// Takes the state before any progress, so that a resumed campaign's counts are not shown as new.
  void start(const corpus::CampaignState& state);
  /// Returns fewer than 24 lines.
  std::string render(const campaign::Progress& progress);

 private:
  struct Moment {
    double wall_seconds = 0;
    std::uint64_t checks = 0;
    std::uint64_t features = 0;
    std::uint64_t failures = 0;
  };

  void remember(const campaign::Progress& progress);
  /// Draws how fast a count has grown from each recent moment to the next.
  [[nodiscard]] std::string sparkline(std::uint64_t Moment::* count) const;

  Style style_;
  std::deque<Moment> recent_;
  std::optional<double> last_feature_;
  std::optional<double> last_failure_;
};

/// Gives the status on one line, for where a `Screen` does not fit.
std::string progress_line(const campaign::Progress& progress);

}  // namespace emifuzz::fuzzer::report
