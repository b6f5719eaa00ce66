#include "mutators/sql/meaning/catalog.h"

#include <algorithm>
#include <array>

#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/syntax/lexer.h"

namespace emifuzz::mutators::sql {
namespace {

/// SQLite gives the rowid no collation, under either of its names.
constexpr Type kRowidType = {Affinity::integer, Collation::none};

Column column_from(const Node& definition, bool strict) {
  Column column{definition.text, {affinity_of(definition.label), Collation::binary}};
  if (strict && definition.label == "ANY") column.type.affinity = Affinity::blob;
  for (const Node& rule : definition.kids) {
    if (rule.is(Kind::collation)) column.type.collation = collation_named(rule.text);
    column.not_null |= rule.is(Kind::keyword) && rule.text.starts_with("NOT NULL");
    column.generated |= rule.is(Kind::generated);
  }
  return column;
}

bool is_rowid_alias(const Node& column, const Node& table) {
  Lexer type(column.label);
  if (type.next().unquoted() != "INTEGER" || type.next().kind != TokenKind::end) return false;
  const auto own_key = [](const Node& rule) {
    return rule.is(Kind::key, "PRIMARY KEY") && !rule.label.starts_with("DESC");
  };
  const auto table_key = [&](const Node& rule) {
    return rule.is(Kind::key, "PRIMARY KEY") && rule[0].kids.size() == 1 &&
           any_node(rule[0], [&](const Node& node) {
             return node.is(Kind::column) && same_name(node.text, column.text);
           });
  };
  return any_node(column, own_key) || any_node(table[slot::kConstraints], table_key);
}

void add_rowid(Table& table) {
  for (const char* name : {"rowid", "oid", "_rowid_"}) {
    if (find_column(table.columns, name) == nullptr)
      table.columns.push_back({name, kRowidType, true, true, false, true});
  }
}

Table ordinary_table(const Node& definition) {
  const auto has_option = [&](std::string_view option) {
    return any_node(definition[slot::kOptions], [&](const Node& node) { return node.text == option; });
  };
  const bool has_rowid = !has_option("WITHOUT ROWID");
  const bool computes_json = any_node(definition, [](const Node& node) {
    return (node.is(Kind::call) && node.text.starts_with("json")) ||
           (node.is(Kind::binary) && node.text.starts_with("->"));
  });
  Table table{definition.text, Table::Form::ordinary, definition, {}, has_option("STRICT")};
  for (const Node& column_definition : definition[slot::kColumns].kids) {
    Column column = column_from(column_definition, table.strict);
    column.type.maybe_json = column.generated && computes_json;
    column.rowid = has_rowid && is_rowid_alias(column_definition, definition);
    if (column.rowid) column.type = kRowidType;
    table.columns.push_back(std::move(column));
  }
  if (has_rowid) add_rowid(table);
  return table;
}

Table typed_table(const Node& definition) {
  Table table{definition.text, Table::Form::ordinary, definition, {}, /*strict=*/true};
  for (const Node& column_definition : definition[slot::kColumns].kids) {
    Column column = column_from(column_definition, /*strict=*/true);
    const bool has_collation = column.type.collation != Collation::binary;
    column.type = Type{.sort = has_collation ? Sort::other : sort_named(column_definition.label)}.as_column();
    column.declared = column_definition.label;
    table.columns.push_back(std::move(column));
  }
  return table;
}

Table virtual_table(const Node& definition) {
  Table table{definition.text, Table::Form::virtual_table, definition};
  const bool full_text =
      definition.label == "fts3" || definition.label == "fts4" || definition.label == "fts5";
  if (!full_text && !definition.label.starts_with("rtree"))
    table.footprint.hazard = "an unknown virtual table";
  // What affinity R*Tree declares differs between releases.
  const Type type = {full_text ? Affinity::blob : Affinity::unknown, Collation::binary};
  for (const Node& argument : definition[0].kids) {
    if (mentions(argument.text, "=")) continue;
    Lexer lexer(argument.text);
    const Token first = lexer.next();
    table.columns.push_back({(first.is("+") ? lexer.next() : first).unquoted(), type});
  }
  if (full_text) table.columns.push_back({table.name, type, true});
  add_rowid(table);
  return table;
}

template <typename Keep>
std::vector<const Column*> columns_where(const Table& table, Keep keep) {
  std::vector<const Column*> kept;
  for (const Column& column : table.columns) {
    if (keep(column)) kept.push_back(&column);
  }
  return kept;
}

}  // namespace

const Column* find_column(const std::vector<Column>& columns, std::string_view name) {
  const auto found = std::find_if(columns.begin(), columns.end(),
                                  [&](const Column& column) { return same_name(column.name, name); });
  return found == columns.end() ? nullptr : &*found;
}

void Footprint::add_read(const Table* table) {
  if (std::count(reads.begin(), reads.end(), table) < 2) reads.push_back(table);
}

bool Table::has_rowid() const {
  const Column* column = find_column(columns, "rowid");
  return column != nullptr && column->rowid;
}

std::vector<const Column*> Table::visible() const {
  return columns_where(*this, [](const Column& column) { return !column.hidden; });
}

std::vector<const Column*> Table::writable() const {
  return columns_where(*this, [](const Column& column) { return !column.hidden && !column.generated; });
}

void Catalog::learn(const Node& statement) {
  const auto table_from = language_->is_typed ? typed_table : ordinary_table;
  switch (statement.kind) {
    case Kind::create_table:
      tables_.push_back(table_from(statement));
      has_side_effects_ |= contains(statement, Kind::references);
      break;
    case Kind::create_virtual: tables_.push_back(virtual_table(statement)); break;
    case Kind::create_view: learn_view(statement); break;
    case Kind::create_index: indexes_.push_back(statement); break;
    case Kind::add_column:
      for (Table& table : tables_) {
        if (!table.ordinary() || !same_name(table.name, statement[0].text)) continue;
        table.definition[slot::kColumns].kids.push_back(statement[1]);
        table = table_from(table.definition);
      }
      break;
    // What the parser cannot read may be a trigger.
    case Kind::raw:
    case Kind::create_trigger: has_side_effects_ = true; break;
    default: break;
  }
}

void Catalog::learn_view(const Node& definition) {
  Table view{definition.text, Table::Form::view, definition};
  Node& body = view.definition[1];
  number(body);
  const Analysis analysis(body, *this, Analysis::Use::as_table);
  view.footprint = analysis.footprint();
  view.columns = analysis.columns_of(body, definition[0]);
  tables_.push_back(std::move(view));
}

bool Catalog::is_shadow_table(std::string_view name) const {
  static constexpr std::array<std::string_view, 11> kSuffixes = {
      "node", "rowid", "parent", "content", "segments", "segdir", "docsize", "stat", "data", "idx", "config"};
  const std::size_t end = name.rfind('_');
  const Table* owner = end == std::string_view::npos ? nullptr : find(name.substr(0, end));
  return owner != nullptr && owner->form == Table::Form::virtual_table &&
         std::find(kSuffixes.begin(), kSuffixes.end(), lower(name.substr(end + 1))) != kSuffixes.end();
}

bool Catalog::hides_a_table() const {
  return std::any_of(tables_.begin(), tables_.end(),
                     [&](const Table& table) { return find(table.name) != &table; });
}

const Table* Catalog::find(std::string_view name) const {
  const auto found = std::find_if(tables_.rbegin(), tables_.rend(),
                                  [&](const Table& table) { return same_name(table.name, name); });
  return found == tables_.rend() ? nullptr : &*found;
}

}  // namespace emifuzz::mutators::sql
