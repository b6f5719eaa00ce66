#include "mutators/random.h"

#include <numeric>

namespace emifuzz::mutators {

std::uint64_t Random::next() {
  std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
  mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
  mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
  return mixed ^ (mixed >> 31);
}

std::size_t Random::weighted(std::span<const int> weights) {
  int ticket = between(0, std::accumulate(weights.begin(), weights.end(), 0) - 1);
  std::size_t index = 0;
  while (ticket >= weights[index]) ticket -= weights[index++];
  return index;
}

}  // namespace emifuzz::mutators
