#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mutators/sql/meaning/catalog.h"

namespace emifuzz::mutators::sql {

/// One table, view, CTE or subquery of a FROM clause.
struct Source {
  /// What qualifies its columns; empty for a subquery without an alias.
  std::string name;
  std::vector<Column> columns;
  /// Null unless it is in the catalog.
  const Table* table = nullptr;
  const Node* item = nullptr;
  /// The core whose FROM holds it.
  const Node* owner = nullptr;
  /// Columns that USING merged into one further left. Only a qualified name reaches them.
  std::vector<std::string> merged;
  /// Columns whose unqualified name may read from further right, after RIGHT or FULL JOIN ... USING.
  std::vector<std::string> coalesced;
  /// It stands in a parenthesised join, through which some releases show no rowid.
  bool nested = false;

  /// Whether it belongs to a query around `node`. In pre-order, such a core comes first.
  [[nodiscard]] bool is_outside(const Node& node) const { return owner->id < node.id; }
  [[nodiscard]] bool is_merged(std::string_view column) const;
  [[nodiscard]] bool is_coalesced(std::string_view column) const;
};

struct Binding {
  const Source* source = nullptr;
  const Column* column = nullptr;
  /// The name stands for a merged column, and not for `column` itself.
  bool coalesced = false;

  [[nodiscard]] Type type() const {
    return coalesced && column->type.sort == Sort::any ? kUnknownType : column->type;
  }
  /// A reference that means the same in the same scope.
  [[nodiscard]] Node reference() const;
};

/// The names that an expression can see.
struct Scope {
  std::vector<const Source*> sources;
  const Scope* outer = nullptr;

  /// Among `sources` alone; an empty binding if there is none.
  [[nodiscard]] Binding resolve(std::string_view qualifier, std::string_view name) const;
  /// What `qualifier.*` or `*` stands for.
  [[nodiscard]] std::vector<Binding> expand_star(std::string_view qualifier) const;
};

/// Records which columns a NATURAL or USING join merges. False if the names leave that in doubt.
bool merge_columns(const std::vector<Source*>& left, const std::vector<Source*>& right, const Node& join);

}  // namespace emifuzz::mutators::sql
