#pragma once

#include <vector>

#include "mutators/c/analysis/graph.h"
#include "mutators/c/program.h"

namespace emifuzz::mutators::c {

/// A `ControlFlow` is the control-flow graph of a program's statements. Its vertices are node ids, and one
/// more leads to every function.
class ControlFlow {
 public:
  explicit ControlFlow(const Program& program);

  /// Tells whether no `goto` or `switch` outside the statement leads into its middle.
  [[nodiscard]] bool is_entered_only_at_top(NodeId statement) const;
  /// Tells whether control can go on to what follows the statement.
  [[nodiscard]] bool falls_through(NodeId statement) const;
  /// Tells whether every path to the statement `later` passes the statement `earlier`.
  [[nodiscard]] bool dominates(NodeId earlier, NodeId later) const;
  /// Returns the statements and loop conditions from which control comes straight to one.
  [[nodiscard]] std::vector<NodeId> predecessors(NodeId statement) const {
    return graph_.predecessors(statement);
  }

  /// Returns the integer variables that can be named just before a statement, and surely hold a value there.
  [[nodiscard]] std::vector<SymbolId> integers_at(NodeId statement) const;

 private:
  const Program& program_;
  Graph graph_;
  std::vector<NodeId> next_;
  std::vector<NodeId> dominators_;
};

/// Tells whether a `break` or a `continue` may stand in the place of a statement, for a loop around it.
bool may_leave_loop_at(const Program& program, NodeId id);

}  // namespace emifuzz::mutators::c
