#pragma once

#include <optional>
#include <vector>

#include "oracles/c/expect/expectation.h"

namespace emifuzz::oracles::c {

struct OrderDependence {
  /// Names one expression whose order matters.
  Explanation explanation;
  /// As written, and under each order.
  std::vector<Behaviour> behaviours;
};

/// Runs the program with all operands evaluated from left to right, and from right to left. Nothing if it
/// then still does what it `usually` does.
std::optional<OrderDependence> find_order_dependence(const Workbench& bench, const ParsedProject& parsed,
                                                     const Behaviour& usually, double run_seconds);

}  // namespace emifuzz::oracles::c
