#pragma once

#include <vector>

#include "mutators/c/transforms/common/text.h"

namespace emifuzz::mutators::c {

/// A variable of a block that can be stored in another way, as each use of it is in plain sight.
struct Local {
  /// The `variable` node, alone in its declaration.
  NodeId variable;
  /// `kNone` if it has none.
  NodeId value;
  std::vector<NodeId> uses;
};

/// The automatic variables of any type that a block declares, and whose addresses are not taken. None if the
/// node is no block, or cannot be moved.
std::vector<Local> locals_of(const Facts& facts, NodeId block);
/// Those among them that are integers with a plain initialiser.
std::vector<Local> integer_locals_of(const Facts& facts, NodeId block);

/// Puts the lvalue `place` for each use of an integer local. Its declaration becomes `declaration`, then an
/// assignment to `place`.
void relocate(const Program& program, const Local& local, const std::string& place,
              const std::string& declaration, std::vector<Edit>& edits);

}  // namespace emifuzz::mutators::c
