#pragma once

#include "mutators/sql/generate/parts/part.h"

namespace emifuzz::mutators::sql {

/// Makes the statements that define tables, indexes and views.
class SchemaGenerator : Part {
 public:
  using Part::Part;

  Node create_table(std::string_view name);
  /// Returns as many partitions as the table needs to take any row, which for most tables is none.
  std::vector<Node> partitions_of(const Table& parent);
  Node create_index(std::string_view name, const Table& indexed);
  Node create_view(std::string_view name);
  Node add_column(const Table& altered);

 private:
  Node column_definition(std::size_t place, bool strict);
  Node key_terms(const Visible& visible, int expression_chance);
  void partition(Node& definition, const Visible& stored);
  Node virtual_table(std::string_view name);
  Node foreign_key(const Visible& own);
  std::string_view storage_of_generated_column();
};

}  // namespace emifuzz::mutators::sql
