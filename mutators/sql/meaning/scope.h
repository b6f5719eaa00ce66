#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "mutators/sql/meaning/catalog.h"

namespace emifuzz::mutators::sql {

/// A source is one table, view, CTE or subquery of a FROM clause.
struct Source {
  /// This name qualifies the columns. It is empty for a subquery without an alias.
  std::string name;
  std::vector<Column> columns;
  /// This is null unless the source is in the catalog.
  const Table* table = nullptr;
  const Node* item = nullptr;
  /// The FROM of this core holds the source.
  const Node* owner = nullptr;
  /// USING merged these columns into ones further left, so only a qualified name reaches them.
  std::vector<std::string> merged;
  /// After RIGHT or FULL JOIN ... USING, the unqualified names of these columns may read from further right.
  std::vector<std::string> coalesced;
  /// The source stands in a parenthesised join, through which some releases show no rowid.
  bool nested = false;
  /// The source may have other columns than those listed, or have them in another order.
  bool is_open = false;

  /// Says whether the source belongs to a query around `node`. In pre-order, such a core comes first.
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
  /// Returns a reference that means the same in the same scope.
  [[nodiscard]] Node reference() const;
};

/// A scope holds the names that an expression can see.
struct Scope {
  std::vector<const Source*> sources;
  const Scope* outer = nullptr;

  /// Looks among `sources` alone, and returns an empty binding if the name is not there.
  [[nodiscard]] Binding resolve(std::string_view qualifier, std::string_view name) const;
  /// Returns what `qualifier.*` or `*` stands for.
  [[nodiscard]] std::vector<Binding> expand_star(std::string_view qualifier) const;
};

/// Records which columns a NATURAL or USING join merges. Returns false if the names leave that unclear.
bool merge_columns(const std::vector<Source*>& left, const std::vector<Source*>& right, const Node& join);

}  // namespace emifuzz::mutators::sql
