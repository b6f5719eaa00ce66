#pragma once

#include <cstddef>
#include <set>
#include <vector>

#include "mutators/c/analysis/graph.h"
#include "mutators/c/program.h"
#include "mutators/c/tokens.h"

namespace emifuzz::mutators::c {

/// Which file-scope declarations need which. It goes by names, so it sees types and macros too, and errs on
/// the side of need. Declarations are given by their index.
class Dependencies {
 public:
  explicit Dependencies(const Program& program);

  /// `declaration` and all that it needs, in the order of the file. Directives that define no name, such as
  /// #include, are always needed.
  [[nodiscard]] std::vector<std::size_t> needed_by(std::size_t declaration) const;
  /// The same for several, as it would be after `edits`.
  [[nodiscard]] std::vector<std::size_t> needed_by(const std::vector<std::size_t>& declarations,
                                                   const std::vector<Edit>& edits) const;
  /// Whether the edits take away some declaration's last use of another. It is far quicker than `needed_by`.
  [[nodiscard]] bool may_orphan(const std::vector<Edit>& edits) const { return !broken_by(edits).empty(); }
  /// The declarations that define a function or variable with one of these names, which are sorted.
  [[nodiscard]] std::vector<std::size_t> definitions_of(const std::vector<std::string>& names) const;
  [[nodiscard]] bool is_used(std::size_t declaration) const;
  /// `declaration` and all that need it, in the order of the file.
  [[nodiscard]] std::vector<std::size_t> users_of(std::size_t declaration) const;

 private:
  struct Use {
    std::size_t offset;
    /// An index into `edges_`.
    std::size_t edge;
  };

  /// The edges all of whose uses the edits take away.
  [[nodiscard]] std::set<std::size_t> broken_by(const std::vector<Edit>& edits) const;

  const Program* program_;
  std::multimap<std::string_view, std::size_t> declarers_;
  /// From a user to what it uses. Those of one user are together, from `first_edge_[user]` on.
  std::vector<Graph::Edge> edges_;
  std::vector<std::size_t> first_edge_;
  std::vector<std::size_t> uses_by_edge_;
  /// In the order of the text.
  std::vector<Use> uses_;
  std::vector<std::size_t> always_needed_;
  Graph graph_;
  Graph reversed_;
};

}  // namespace emifuzz::mutators::c
