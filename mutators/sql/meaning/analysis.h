#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "mutators/sql/meaning/scope.h"

namespace emifuzz::mutators::sql {

struct Output {
  std::string name;
  Type type;
  /// This is null for a column that comes from `*`; `binding` then says which column it is.
  const Node* expression = nullptr;
  Binding binding;
  /// This is false if `spelled` would mean something else, as a column of `*` may have no name, or another's.
  bool spellable = true;

  [[nodiscard]] Node spelled() const { return expression != nullptr ? *expression : binding.reference(); }
};

/// A site holds what the analysis knows of one node of a query.
struct Site {
  const Node* node = nullptr;
  const Node* parent = nullptr;
  /// An expression sees these names, and a core or a join provides them.
  const Scope* scope = nullptr;
  Type type;
  /// A column has a whole binding, and an item of FROM has only its source.
  Binding binding;
  /// A select, a compound, a core and VALUES have outputs.
  std::vector<Output> outputs;
  /// Without this, there may be other outputs, or they may come in another order.
  bool has_exact_outputs = true;
  /// A core groups or calls an aggregate.
  bool aggregates = false;
  /// A row of a core's result depends on the others, through a window function, QUALIFY or DISTINCT ON.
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
  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  [[nodiscard]] Use use() const { return use_; }
  [[nodiscard]] bool has_sorts() const { return language().types.model == TypeModel::sorts; }
  /// Returns the sites in pre-order.
  [[nodiscard]] const std::vector<Site>& sites() const { return sites_; }
  [[nodiscard]] const Site& at(const Node& node) const {
    return sites_[static_cast<std::size_t>(node.id) - 1];
  }
  [[nodiscard]] const Footprint& footprint() const { return footprint_; }
  /// Says whether an expression other than a whole ORDER BY term names a result column by its alias.
  [[nodiscard]] bool uses_aliases() const { return uses_aliases_; }

  /// Returns the columns of `select` as a table, renamed by `names` if those are present.
  [[nodiscard]] std::vector<Column> columns_of(const Node& select, const Node& names) const;
  /// Says whether the node is a name that the analysis cannot resolve, or text that may hide one.
  [[nodiscard]] bool is_unresolved(const Node& node) const;
  /// Says whether `node` may read a column of a query around it.
  [[nodiscard]] bool is_correlated(const Node& node) const;
  /// Returns the nearest node of this kind above `node`, or null.
  [[nodiscard]] const Node* enclosing(const Node& node, Kind kind) const;
  /// Returns the result column that a term of ORDER BY or GROUP BY names by number or alias, or repeats.
  [[nodiscard]] std::optional<std::size_t> output_named(const Node& term, const Node& body,
                                                        bool alias_first) const;

 private:
  struct Cte {
    const Node* definition;
    std::vector<Column> columns;
    bool is_open = false;
  };

  Site& site(const Node& node) { return sites_[static_cast<std::size_t>(node.id) - 1]; }
  void flag(std::string_view reason, std::string_view culprit = "");
  void flag(const Hazard& hazard) { flag(hazard.reason, hazard.culprit); }
  /// With sorts, the engine's own equality answers the probes, so that some relations still apply. With
  /// affinities, any such doubt is a hazard.
  void limit(Understanding understanding, std::string_view reason, std::string_view culprit = "");
  [[nodiscard]] Type unknown_type() const;
  void flag_unknown_table(const Node& item);
  void add_read(const Table& table);
  void visit_word(std::string_view word);
  void visit_opaque(const Node& node);
  void find_shown_names();
  void describe_function(Source& source) const;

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
  /// The aggregates and result aliases of `core` count in the expression. It may be null.
  void visit_expression(const Node& node, const Scope* scope, const Node* core);
  void visit_column(const Node& column, const Scope* scope, const Node* core);
  void visit_call(const Node& call, const Node* core);

  const Catalog& catalog_;
  Use use_;
  std::vector<Site> sites_;
  std::deque<Source> sources_;
  std::deque<Scope> scopes_;
  std::vector<Cte> ctes_;
  Footprint footprint_;
  bool uses_aliases_ = false;
};

/// Returns the static names of the constructs in a statement, such as "left-join", sorted and without
/// repeats.
std::vector<std::string_view> constructs_in(const Node& statement, const Language& language);

}  // namespace emifuzz::mutators::sql
