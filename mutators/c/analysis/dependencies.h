#pragma once

#include <cstddef>
#include <set>
#include <vector>

#include "mutators/c/analysis/graph.h"
#include "mutators/c/frontend/tokens.h"
#include "mutators/c/program.h"

namespace emifuzz::mutators::c {

/// `Dependencies` tells which file-scope declarations, given by index, need which. It goes by names, so it
/// sees types and macros too, and errs on the side of need.
class Dependencies {
 public:
  explicit Dependencies(const Program& program);

  /// Returns `declarations` and all that they would need after `edits`, in the order of the file. Directives
  /// that define no name, such as #include, are always needed.
  [[nodiscard]] std::vector<std::size_t> needed_by(const std::vector<std::size_t>& declarations,
                                                   const std::vector<Edit>& edits = {}) const;
  /// Tells whether the edits take away some declaration's last use of another. It is cheaper than
  /// `needed_by`.
  [[nodiscard]] bool may_orphan(const std::vector<Edit>& edits) const { return !broken_by(edits).empty(); }
  /// Returns the declarations that define a function or variable with one of these names, which are sorted.
  [[nodiscard]] std::vector<std::size_t> definitions_of(const std::vector<std::string>& names) const;
  [[nodiscard]] bool is_used(std::size_t declaration) const;
  /// Returns `declaration` and all that need it, in the order of the file.
  [[nodiscard]] std::vector<std::size_t> users_of(std::size_t declaration) const;

 private:
  struct Use {
    std::size_t offset;
    /// This is an index into `edges_`.
    std::size_t edge;
  };

  /// Returns the edges all of whose uses the edits take away.
  [[nodiscard]] std::set<std::size_t> broken_by(const std::vector<Edit>& edits) const;

  const Program& program_;
  std::multimap<std::string_view, std::size_t> declarers_;
  /// An edge leads from a user to what it uses. A user's edges are adjacent, from `first_edge_[user]` on.
  std::vector<Graph::Edge> edges_;
  std::vector<std::size_t> first_edge_;
  std::vector<std::size_t> uses_by_edge_;
  std::vector<Use> uses_;
  std::vector<std::size_t> always_needed_;
  Graph reversed_;
};

}  // namespace emifuzz::mutators::c
