#pragma once

#include "mutators/c/transforms/common/text.h"

namespace emifuzz::mutators::c {

/// A `Local` is a variable, alone in its declaration, whose every use can be edited.
struct Local {
  NodeId variable;
  NodeId value;
  std::vector<NodeId> uses;
};

/// Returns the automatic variables of a movable block whose addresses are not taken, or none for other nodes.
std::vector<Local> locals_of(const Facts& facts, NodeId block);
/// Returns only those of them that are integers with a plain initialiser.
std::vector<Local> integer_locals_of(const Facts& facts, NodeId block);

/// Puts the lvalue `place` for each use of an integer local. Its declaration becomes `declaration`, then an
/// assignment to `place`.
void relocate(const Program& program, const Local& local, const std::string& place,
              const std::string& declaration, std::vector<Edit>& edits);

}  // namespace emifuzz::mutators::c
