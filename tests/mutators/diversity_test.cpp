#include "mutators/diversity.h"

#include <vector>

#include <gtest/gtest.h>

namespace emifuzz::mutators {
namespace {

TEST(Diversity, SeesStructureAndNotNumbers) {
  EXPECT_EQ(Diversity::distance("SELECT c0 + 1 FROM t1", "SELECT c2 + 77 FROM t0"), 0);
  EXPECT_LT(Diversity::distance("SELECT a + b FROM t", "SELECT a - b FROM t"),
            Diversity::distance("SELECT a + b FROM t", "SELECT max(x) GROUP BY y"));
}

TEST(Diversity, TakesTheCandidateWhoseNearestNeighbourIsFarthest) {
  Diversity diversity;
  const auto choose = [&](const std::vector<std::string>& candidates) {
    auto next = candidates.begin();
    return diversity.choose(static_cast<int>(candidates.size()), [&] { return *next++; });
  };
  choose({"a b c d"});
  choose({"w x y z"});
  EXPECT_EQ(choose({"a b c e", "a b y z", "w x y z"}), "a b y z");
}

}  // namespace
}  // namespace emifuzz::mutators
