#include "mutators/random.h"

#include <array>

#include <gtest/gtest.h>

namespace emifuzz::mutators {
namespace {

TEST(Random, FollowsThePublishedSplitMix64Sequence) {
  Random random(1234567);
  EXPECT_EQ(random.next(), 6457827717110365317U);
  EXPECT_EQ(random.next(), 3203168211198807973U);
}

TEST(Random, NeverDrawsAWeightOfZero) {
  Random random(1);
  const std::array weights = {0, 3, 0, 1};
  std::array<int, 4> drawn{};
  for (int i = 0; i < 1000; ++i) ++drawn.at(random.weighted(weights));
  EXPECT_EQ(drawn[0] + drawn[2], 0);
  EXPECT_GT(drawn[1], 2 * drawn[3]);
}

}  // namespace
}  // namespace emifuzz::mutators
