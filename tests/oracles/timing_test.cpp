#include "oracles/timing.h"

#include <cmath>

#include <gtest/gtest.h>

#include "mutators/random.h"

namespace emifuzz::oracles {
namespace {

/// Of `trials` tests on sides whose medians differ by `ratio`, with each run up to `noise` times off.
int alarms(double ratio, double noise, int trials, double least_seconds = 0) {
  mutators::Random random(1);
  const auto measure = [&](std::size_t side) {
    return std::optional((side == 0 ? ratio : 1) * std::pow(noise, random.between(-1000, 1000) / 1000.0));
  };
  int count = 0;
  for (; trials > 0; --trials) count += find_slowdown(measure, least_seconds) ? 1 : 0;
  return count;
}

TEST(Slowdown, IsFoundOnEitherSideThroughOrdinaryNoise) {
  EXPECT_EQ(alarms(30, 1.5, 100), 100);
  EXPECT_EQ(alarms(1.0 / 30, 1.5, 100), 100);
}

TEST(Slowdown, IsNotFoundUpToTenfoldWhateverTheNoise) {
  for (const double noise : {1.1, 3.0, 100.0}) EXPECT_EQ(alarms(10, noise, 20'000), 0) << noise;
}

TEST(Slowdown, IsNotFoundInWhatIsTooShortToTime) { EXPECT_EQ(alarms(30, 1.1, 10, 50), 0); }

}  // namespace
}  // namespace emifuzz::oracles
