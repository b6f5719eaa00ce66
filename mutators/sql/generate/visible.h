#pragma once

#include <string>
#include <vector>

#include "mutators/sql/meaning/scope.h"

namespace emifuzz::mutators::sql {

struct Reference {
  Node column;
  Type type;
};

/// An index, a key or a generated column, with the qualifiers of one query. A planner takes its rarer paths
/// only for terms that match one of these exactly.
struct AccessPath {
  std::vector<Node> terms;
  /// The WHERE of a partial index.
  Node condition;
};

/// What a generated expression may mention.
struct Visible {
  std::vector<Reference> columns;
  std::vector<AccessPath> paths;
  const Visible* outer = nullptr;

  /// Adds a table's columns, under `qualifier` if that is not empty. The rowid is among them if `with_rowid`.
  void add_table(const Table& table, std::string_view qualifier, const Catalog& catalog, bool with_rowid);
  void add_columns(const std::vector<Column>& added, std::string_view qualifier);
  void append(const Visible& other);

  [[nodiscard]] Type type_of(const Node& expression) const;

  /// These return the names of one source, or of one scope without those around it.
  static Visible of(const Source& source, const Catalog& catalog);
  static Visible of(const Scope& scope, const Catalog& catalog);
};

/// Puts every column of `expression`, which must hold no subquery, under `qualifier`.
Node qualified(Node expression, std::string_view qualifier);

}  // namespace emifuzz::mutators::sql
