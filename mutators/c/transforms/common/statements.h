#pragma once

#include "mutators/c/transforms/common/text.h"

/// Several mutators share these preconditions on statements.
namespace emifuzz::mutators::c {

struct Jumps {
  bool breaks = false;
  bool continues = false;
  /// A `return` or a `goto` leaves the statement.
  bool leaves = false;

  [[nodiscard]] bool any() const { return breaks || continues || leaves; }
};

Jumps jumps_out_of(const Program& program, NodeId statement);

/// Tells whether other code may be put just before a node.
bool takes_code_before(const Node& node);

/// Tells whether a second copy of the statement would compile, and share all state with the first.
bool can_copy(const Facts& facts, NodeId statement);

/// Tells whether, without the statement, compilers would warn that the function may end without a value.
bool keeps_function_from_ending(const Facts& facts, NodeId statement);

/// Tells whether two statements may run in any order: neither jumps, prints, or uses what the other writes.
bool are_independent(const Facts& facts, NodeId first, NodeId second);

/// Tells whether the node that defines the symbol lies within `scope`.
bool is_defined_within(const Program& program, SymbolId symbol, NodeId scope);

/// Writes statements that compile just before `statement`, and disturb its flow. They must never run.
std::string filler(const Facts& facts, NodeId statement, Random& random);

}  // namespace emifuzz::mutators::c
