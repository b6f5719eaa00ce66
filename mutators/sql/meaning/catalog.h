#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/sql/languages/language.h"

namespace emifuzz::mutators::sql {

struct Column {
  std::string name;
  Type type;
  /// Left out of `*`.
  bool hidden = false;
  /// The rowid, or the INTEGER PRIMARY KEY that is another name for it.
  bool rowid = false;
  bool generated = false;
  bool not_null = false;
  /// Its type, as its table spells it.
  std::string declared;
};

/// Reads all but the affinity and the sort out of a column's definition.
Column column_from(const Node& definition);
const Column* find_column(const std::vector<Column>& columns, std::string_view name);

struct Table;

/// What reading a query, through all its views, amounts to.
struct Footprint {
  /// The tables and views: twice if mentioned more than once.
  std::vector<const Table*> reads;
  /// It reads a rowid that is no declared column, and so depends on the order of insertion.
  bool reads_hidden_rowid = false;
  /// Why, on any data, more than one result may be right; empty if nothing says so.
  std::string_view hazard;

  void add_read(const Table* table);
};

/// A table or a view.
struct Table {
  enum class Form : std::uint8_t { ordinary, view, virtual_table };

  std::string name;
  Form form = Form::ordinary;
  Node definition;
  std::vector<Column> columns;
  bool strict = false;
  /// Of a view's query.
  Footprint footprint;

  [[nodiscard]] bool ordinary() const { return form == Form::ordinary; }
  [[nodiscard]] bool has_rowid() const;
  /// The columns that `*` shows.
  [[nodiscard]] std::vector<const Column*> visible() const;
  /// Those of them that INSERT may set.
  [[nodiscard]] std::vector<const Column*> writable() const;
};

/// The schema of a database. Its tables never move, so pointers to them last as long as it does.
class Catalog {
 public:
  Catalog() = default;
  explicit Catalog(const Language& language) : language_(&language) {}
  Catalog(const Catalog&) = delete;
  Catalog(Catalog&&) = default;
  Catalog& operator=(const Catalog&) = delete;
  Catalog& operator=(Catalog&&) = default;
  ~Catalog() = default;

  /// Takes note of a statement. A later table hides an earlier one of its name, as a temporary one does.
  void learn(const Node& statement);

  [[nodiscard]] const Language& language() const { return *language_; }
  [[nodiscard]] const Syntax& syntax() const { return language_->syntax; }
  [[nodiscard]] const Table* find(std::string_view name) const;
  [[nodiscard]] const std::list<Table>& tables() const { return tables_; }
  [[nodiscard]] const std::vector<Node>& indexes() const { return indexes_; }
  /// Whether changing a row may change others, through a trigger or a foreign key.
  [[nodiscard]] bool has_side_effects() const { return has_side_effects_; }

  /// Whether R*Tree or full-text search keeps its data in a table of this name.
  [[nodiscard]] bool is_shadow_table(std::string_view name) const;
  /// Whether two tables share a name, which then means one in a query and the other in a view.
  [[nodiscard]] bool hides_a_table() const;

 private:
  void learn_view(const Node& definition);

  const Language* language_ = &sqlite_language();
  std::list<Table> tables_;
  std::vector<Node> indexes_;
  bool has_side_effects_ = false;
};

}  // namespace emifuzz::mutators::sql
