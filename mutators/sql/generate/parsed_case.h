#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/meaning/catalog.h"

namespace emifuzz::mutators::sql {

/// The statements of a case as trees, for mutation and crossover.
struct ParsedCase {
  /// Past these sizes a case only gets slower, so its parts are replaced instead of grown.
  static constexpr int kLargestQuery = 170;
  static constexpr std::size_t kLongestSetUp = 24;

  ParsedCase(std::string_view script, const Language& language);

  [[nodiscard]] std::string text() &&;

  std::vector<Node> set_up;
  std::vector<Node> queries;
  Catalog catalog;
};

/// Whether a new expression may replace `node`. Elsewhere a literal may be the number of a column, or a
/// function may want a certain kind of argument.
bool is_free_place(const Node& node, const Analysis& analysis);

}  // namespace emifuzz::mutators::sql
