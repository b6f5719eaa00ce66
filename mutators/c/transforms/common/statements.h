#pragma once

#include "mutators/c/transforms/common/text.h"

/// Preconditions on statements that several mutators share.
namespace emifuzz::mutators::c {

/// The jumps that lead out of a statement.
struct Jumps {
  bool breaks = false;
  bool continues = false;
  /// By `return` or `goto`.
  bool leaves = false;

  [[nodiscard]] bool any() const { return breaks || continues || leaves; }
};

Jumps jumps_out_of(const Program& program, NodeId statement);

/// Other code may be put just before it.
bool takes_code_before(const Node& node);

/// A second copy would compile, and share all that the first does.
bool can_copy(const Facts& facts, NodeId statement);

/// Without it, compilers would warn that the function may end without a value.
bool keeps_function_from_ending(const Facts& facts, NodeId statement);

/// Neither jumps, prints, or touches what the other writes; so they may run in any order.
bool are_independent(const Facts& facts, NodeId first, NodeId second);

/// The node that defines the symbol lies within `scope`.
bool is_defined_within(const Program& program, SymbolId symbol, NodeId scope);

}  // namespace emifuzz::mutators::c
