#pragma once

#include <optional>

#include "mutators/c/transforms/common/statements.h"

namespace emifuzz::mutators::c {

/// A `Loop` holds a `for` or `while` loop as pieces of a pattern. The step may be empty; the body has braces.
struct Loop {
  /// The start has its semicolon, even if it is empty.
  std::string start;
  /// The test is "1" if the loop has none.
  std::string test;
  std::string step;
  std::string body;
  Jumps jumps;
};

/// Tells whether a node is a `for` or `while` loop whose parts may be moved and copied.
bool is_plain_loop(const Facts& facts, NodeId id);
/// Takes a plain loop apart, for a pattern at `site`.
Loop parts_of_loop(const Program& program, NodeId site, NodeId loop);

/// A `CountedLoop` is `for (T i = first; i < bound; i++) body`, where the body changes none of the three.
struct CountedLoop {
  NodeId counter;
  NodeId first;
  NodeId bound;
  NodeId body;
};

std::optional<CountedLoop> counted_loop(const Facts& facts, NodeId id);

}  // namespace emifuzz::mutators::c
