#pragma once

#include <cstdint>
#include <vector>

#include "mutators/c/step.h"

namespace emifuzz::mutators::c {

enum class Order : std::uint8_t { left_to_right, right_to_left };

/// A step that makes an expression evaluate its operands in one order.
struct OrderStep {
  Step step;
  /// What is wrong with the program if the step changes its result.
  Hazard hazard;
};

/// One for each expression whose operands may interfere. They need GNU C, and cannot reach into macros, so
/// the program should be preprocessed.
std::vector<OrderStep> force_order(const Program& program, Order order);

}  // namespace emifuzz::mutators::c
