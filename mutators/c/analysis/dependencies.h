#pragma once

#include <cstddef>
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
  /// The same, as it would be after `edits`.
  [[nodiscard]] std::vector<std::size_t> needed_by(std::size_t declaration,
                                                   const std::vector<Edit>& edits) const;
  [[nodiscard]] bool is_used(std::size_t declaration) const;
  /// `declaration` and all that need it, in the order of the file.
  [[nodiscard]] std::vector<std::size_t> users_of(std::size_t declaration) const;

 private:
  struct Use {
    std::size_t offset;
    Graph::Edge edge;
  };

  const Program* program_;
  std::multimap<std::string_view, std::size_t> declarers_;
  std::vector<Use> uses_;
  std::vector<std::size_t> always_needed_;
  Graph graph_;
  Graph reversed_;
};

}  // namespace emifuzz::mutators::c
