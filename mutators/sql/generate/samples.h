#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace emifuzz::mutators::sql {

/// What a generator has to know of a user's data for its queries to select some rows, and not none or all.
/// Columns go by their names alone, in lower case, as those survive views and subqueries.
struct Samples {
  /// Some values of each column, as literals.
  std::map<std::string, std::vector<std::string>> values;
  /// The pairs of columns that a foreign key ties together, in both orders.
  std::set<std::pair<std::string, std::string>> links;
  /// The pairs of tables that a foreign key ties together, in both orders.
  std::multimap<std::string, std::string> neighbours;

  void add_key(const std::string& table, const std::string& column, const std::string& parent,
               const std::string& parent_column) {
    links.insert({{column, parent_column}, {parent_column, column}});
    neighbours.insert({{table, parent}, {parent, table}});
  }
};

}  // namespace emifuzz::mutators::sql
