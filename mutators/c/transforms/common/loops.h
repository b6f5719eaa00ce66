#pragma once

#include <optional>
#include <string>

#include "mutators/c/transforms/common/statements.h"

namespace emifuzz::mutators::c {

/// A `for` or `while` loop, as pieces of a pattern.
struct Loop {
  /// With its semicolon, even if it is empty.
  std::string start;
  /// "1" if there is none.
  std::string test;
  /// May be empty.
  std::string step;
  /// In braces.
  std::string body;
  Jumps jumps;
};

/// A `for` or `while` loop whose parts may be moved and copied.
bool is_plain_loop(const Facts& facts, NodeId id);
/// Of a plain loop, for a pattern at `site`.
Loop parts_of_loop(const Program& program, NodeId site, NodeId loop);

/// `for (T i = first; i < bound; i++) body`, where the body changes none of the three.
struct CountedLoop {
  /// The `variable` node.
  NodeId counter;
  NodeId first;
  NodeId bound;
  NodeId body;
};

std::optional<CountedLoop> counted_loop(const Facts& facts, NodeId id);

}  // namespace emifuzz::mutators::c
