#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "mutators/sql/meaning/scope.h"

namespace emifuzz::mutators::sql {

/// One column of a query's result.
struct Output {
  std::string name;
  Type type;
  /// Null where it comes from `*`; `binding` then says which column it is.
  const Node* expression = nullptr;
  Binding binding;
  /// Whether `spelled` means this column. One from `*` may have no name, or another's.
  bool spellable = true;

  [[nodiscard]] Node spelled() const { return expression != nullptr ? *expression : binding.reference(); }
};

/// What is known of one node of a query.
struct Site {
  const Node* node = nullptr;
  const Node* parent = nullptr;
  /// For an expression, the names it sees; for a core or a join, those it provides.
  const Scope* scope = nullptr;
  Type type;
  /// Of a column. For an item of FROM, only its source.
  Binding binding;
  /// Of a select, a compound, a core or VALUES.
  std::vector<Output> outputs;
  /// Of a core: it groups, or calls an aggregate; it calls a window function.
  bool aggregates = false;
  bool windows = false;
};

/// Resolves the names and infers the types of a numbered query, which must outlive it.
class Analysis {
 public:
  /// A view's columns get an affinity and a collation; a statement's results do not.
  enum class Use : std::uint8_t { as_statement, as_table };

  Analysis(const Node& query, const Catalog& catalog, Use use = Use::as_statement);
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;
  ~Analysis();

  [[nodiscard]] const Language& language() const { return catalog_.language(); }
  [[nodiscard]] bool is_typed() const { return language().is_typed; }
  /// In pre-order.
  [[nodiscard]] const std::vector<Site>& sites() const { return sites_; }
  [[nodiscard]] const Site& at(const Node& node) const {
    return sites_[static_cast<std::size_t>(node.id) - 1];
  }
  [[nodiscard]] const Footprint& footprint() const { return footprint_; }
  /// Whether an expression other than a whole ORDER BY term names a result column by its alias.
  [[nodiscard]] bool uses_aliases() const { return uses_aliases_; }

  /// The columns of `select` as a table, renamed by `names` if those are present.
  [[nodiscard]] std::vector<Column> columns_of(const Node& select, const Node& names) const;
  /// Whether it reads a column of a query around it.
  [[nodiscard]] bool is_correlated(const Node& node) const;
  /// The nearest node of this kind above `node`, or null.
  [[nodiscard]] const Node* enclosing(const Node& node, Kind kind) const;
  /// The result column that a term of ORDER BY or GROUP BY names by number or alias, or repeats.
  [[nodiscard]] std::optional<std::size_t> output_named(const Node& term, const Node& body,
                                                        bool alias_first) const;

 private:
  struct Cte {
    const Node* definition;
    std::vector<Column> columns;
  };

  Site& site(const Node& node) { return sites_[static_cast<std::size_t>(node.id) - 1]; }
  void flag(std::string_view hazard);

  void visit_select(const Node& select, const Scope* outer, Use use);
  void visit_cte(const Node& cte);
  void visit_body(const Node& body, const Scope* outer, Use use);
  void visit_values(const Node& values, const Scope* outer, Use use);
  void visit_core(const Node& core, const Scope* outer);
  void unite(std::vector<Output>& outputs, const std::vector<Output>& arm, Use use);
  std::vector<Source*> visit_from(const Node& from, const Node& core, const Scope* outer,
                                  std::vector<Source*> before);
  Source& visit_item(const Node& item, const Node& core, const Scope* outer,
                     const std::vector<Source*>& before);
  const Scope* new_scope(const std::vector<Source*>& sources, const Scope* outer);
  /// `core` is the one whose aggregates and result aliases count, or null.
  void visit_expression(const Node& node, const Scope* scope, const Node* core);
  void visit_column(const Node& column, const Scope* scope, const Node* core);
  void visit_call(const Node& call, const Node* core);

  const Catalog& catalog_;
  std::vector<Site> sites_;
  std::deque<Source> sources_;
  std::deque<Scope> scopes_;
  std::vector<Cte> ctes_;
  Footprint footprint_;
  bool uses_aliases_ = false;
};

}  // namespace emifuzz::mutators::sql
