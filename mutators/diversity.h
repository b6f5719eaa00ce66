#pragma once

#include <bitset>
#include <deque>
#include <functional>
#include <string>
#include <string_view>

namespace emifuzz::mutators {

/// Adaptive random testing. Failing cases lie close together, so a case that is far from those that have
/// just passed is the better bet.
class Diversity {
 public:
  /// Draws `candidates` texts, and returns the one that is farthest from its nearest recent choice.
  std::string choose(int candidates, const std::function<std::string()>& draw);

  /// Returns the share, from 0 to 1, of pairs of neighbouring tokens that two texts do not have in common.
  /// Numbers and numbered names count as alike.
  static double distance(std::string_view left, std::string_view right);

 private:
  using Sketch = std::bitset<2048>;

  static Sketch sketch_of(std::string_view text);
  static double distance(const Sketch& left, const Sketch& right);

  std::deque<Sketch> recent_;
};

}  // namespace emifuzz::mutators
