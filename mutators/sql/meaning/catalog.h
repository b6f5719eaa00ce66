#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/sql/languages/language.h"
#include "mutators/sql/meaning/function_catalog.h"

namespace emifuzz::mutators::sql {

struct Column {
  std::string name;
  Type type;
  /// `*` leaves a hidden column out.
  bool hidden = false;
  /// The column is the rowid, or the INTEGER PRIMARY KEY that is another name for it.
  bool rowid = false;
  bool generated = false;
  bool not_null = false;
  /// With sorts, this is the column's type as its table spells it.
  std::string declared;
  /// With sorts, this names the collation that its table declares, if any.
  std::string collation;
  /// This is set if the column has a `RareType`.
  Sort rare_sort = Sort::any;

  /// Returns the sort that the generator gives the column.
  [[nodiscard]] Sort generated_sort() const { return rare_sort != Sort::any ? rare_sort : type.sort; }
};

/// Reads all but the affinity and the sort out of a column's definition.
Column column_from(const Node& definition);
const Column* find_column(const std::vector<Column>& columns, std::string_view name);

struct Table;

/// A footprint sums up what a query reads, through all its views.
struct Footprint {
  /// A table or a view stands here twice if the query mentions it more than once.
  std::vector<const Table*> reads;
  /// The query reads a rowid that is no declared column, and so depends on the order of insertion.
  bool reads_hidden_rowid = false;
  /// This says why more than one result may be right on any data. It is empty if no reason is known.
  Hazard hazard;
  Limit limit;

  void add_read(const Table* table);
  [[nodiscard]] bool reads_virtual_table() const;
};

struct Table {
  enum class Form : std::uint8_t {
    ordinary,
    view,
    virtual_table,
    /// No relation may change or copy such a table. It may share its rows with another, as a partition does,
    /// or lie outside the search path.
    read_only,
  };

  std::string name;
  Form form = Form::ordinary;
  Node definition;
  std::vector<Column> columns;
  bool strict = false;
  /// A view has the footprint of its query.
  Footprint footprint;
  /// This is empty unless the engine has described the table.
  std::string schema;
  /// The table may have other columns than those listed.
  bool is_open = false;

  [[nodiscard]] bool ordinary() const { return form == Form::ordinary; }
  [[nodiscard]] bool has_rowid() const;
  [[nodiscard]] bool is_partitioned() const;
  /// Returns the columns that `*` shows.
  [[nodiscard]] std::vector<const Column*> visible() const;
  /// Returns the visible columns that INSERT may set.
  [[nodiscard]] std::vector<const Column*> writable() const;
};

/// A catalog is the schema of a database. Its tables never move, so pointers to them last as long as it does.
class Catalog {
 public:
  explicit Catalog(const Language& language) : language_(&language) {}
  Catalog(Catalog&&) = default;
  Catalog& operator=(Catalog&&) = default;

  /// One object of a schema, as its engine describes it.
  struct Entry {
    std::string schema;
    std::string name;
    /// Its name means it without the schema.
    bool is_visible;
    /// It is no table of the form `read_only`.
    bool is_plain;
    /// This statement would create it.
    std::string definition;
  };

  void learn(const Entry& entry);
  /// Takes note of a statement. A later table hides an earlier one of its name, as a temporary one does.
  void learn(const Node& statement);
  /// Keeps any table or view of this name that is learned from now on out of the catalog, as a statement that
  /// emifuzz cannot follow defines or changes it. `cause` says where that statement could not be followed.
  void leave_out(std::string_view name, std::string cause);
  /// Returns the cause that `leave_out` got, or null.
  [[nodiscard]] const std::string* why_left_out(std::string_view name) const;

  [[nodiscard]] const Language& language() const { return *language_; }
  [[nodiscard]] const Syntax& syntax() const { return language_->syntax; }
  [[nodiscard]] const Table* find(std::string_view name) const;
  /// Returns the table that an item of FROM names, with or without its schema.
  [[nodiscard]] const Table* find(const Node& item) const;
  /// Returns the tables of this name in any schema.
  [[nodiscard]] std::vector<const Table*> all_named(std::string_view name) const;
  /// Returns the tables that a query can name without a schema, and all of whose columns are known.
  [[nodiscard]] const std::list<Table>& tables() const { return tables_; }
  [[nodiscard]] bool is_empty() const {
    return tables_.empty() && open_tables_.empty() && invisible_tables_.empty();
  }
  /// These are the functions that the set-up has defined.
  [[nodiscard]] const FunctionCatalog& functions() const { return functions_; }
  FunctionCatalog& functions() { return functions_; }
  /// The set-up has run these statements that change a setting, and they may put a limit or a hazard on every
  /// query.
  [[nodiscard]] const std::vector<std::string>& settings() const { return settings_; }
  [[nodiscard]] const Limit& limit() const { return limit_; }
  [[nodiscard]] const Hazard& hazard() const { return hazard_; }
  void learn_setting(const std::string& statement);
  [[nodiscard]] const std::vector<Node>& indexes() const { return indexes_; }
  /// Says whether changing a row may change others, through a trigger or a foreign key.
  [[nodiscard]] bool has_side_effects() const { return has_side_effects_; }

  /// Says whether R*Tree or full-text search keeps its data in a table of this name.
  [[nodiscard]] bool is_shadow_table(std::string_view name) const;
  /// Says whether two tables share a name, which then means one in a query and the other in a view.
  [[nodiscard]] bool hides_a_table() const;

 private:
  [[nodiscard]] Table view_from(const Node& definition) const;
  [[nodiscard]] Table table_from_query(const Node& definition) const;

  const Language* language_;
  std::list<Table> tables_;
  std::list<Table> open_tables_;
  std::list<Table> invisible_tables_;
  FunctionCatalog functions_;
  std::vector<std::string> settings_;
  Limit limit_;
  Hazard hazard_;
  std::vector<Node> indexes_;
  std::map<std::string, std::string> left_out_;
  bool has_side_effects_ = false;
};

}  // namespace emifuzz::mutators::sql
