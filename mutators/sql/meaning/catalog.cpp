#include "mutators/sql/meaning/catalog.h"

#include <algorithm>
#include <array>

#include "mutators/sql/meaning/analysis.h"

namespace emifuzz::mutators::sql {

Column column_from(const Node& definition) {
  Column column{definition.text, {Affinity::none, Collation::binary}};
  for (const Node& rule : definition.kids) {
    if (rule.is(Kind::collation)) column.type.collation = collation_named(rule.text);
    column.not_null |= rule.is(Kind::keyword) && rule.text.starts_with("NOT NULL");
    column.generated |= rule.is(Kind::generated);
  }
  return column;
}

const Column* find_column(const std::vector<Column>& columns, std::string_view name) {
  const auto found =
      std::ranges::find_if(columns, [&](const Column& column) { return same_name(column.name, name); });
  return found == columns.end() ? nullptr : &*found;
}

void Footprint::add_read(const Table* table) {
  if (std::ranges::count(reads, table) < 2) reads.push_back(table);
}

bool Footprint::reads_virtual_table() const {
  return std::ranges::count(reads, Table::Form::virtual_table, &Table::form) != 0;
}

bool Table::has_rowid() const {
  const Column* column = find_column(columns, "rowid");
  return column != nullptr && column->rowid;
}

std::vector<const Column*> Table::visible() const {
  std::vector<const Column*> kept;
  for (const Column& column : columns)
    if (!column.hidden) kept.push_back(&column);
  return kept;
}

std::vector<const Column*> Table::writable() const {
  std::vector<const Column*> kept = visible();
  std::erase_if(kept, std::mem_fn(&Column::generated));
  return kept;
}

void Catalog::learn(const Node& statement) {
  const TypeSystem& types = language_->types;
  const bool defines_table = statement.is(Kind::create_table) || statement.is(Kind::create_view);
  if (defines_table && why_left_out(statement.text) != nullptr) return;
  switch (statement.kind) {
    case Kind::create_table:
    case Kind::create_virtual:
      tables_.push_back(types.table_from(statement, types));
      has_side_effects_ |= contains(statement, Kind::references);
      break;
    case Kind::create_view: learn_view(statement); break;
    case Kind::create_index: indexes_.push_back(statement); break;
    case Kind::add_column:
      for (Table& table : tables_) {
        if (!table.ordinary() || &table != find(statement[0].text)) continue;
        table.definition[slot::kColumns].kids.push_back(statement[1]);
        table = types.table_from(table.definition, types);
      }
      break;
    // What the parser cannot read may be a trigger.
    case Kind::raw:
    case Kind::create_trigger: has_side_effects_ = true; break;
    default: break;
  }
}

void Catalog::leave_out(std::string_view name, std::string cause) {
  left_out_.emplace(lower(name), std::move(cause));
}

const std::string* Catalog::why_left_out(std::string_view name) const {
  const auto found = left_out_.find(lower(name));
  return found == left_out_.end() ? nullptr : &found->second;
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
         std::ranges::find(kSuffixes, lower(name.substr(end + 1))) != kSuffixes.end();
}

bool Catalog::hides_a_table() const {
  return std::ranges::any_of(tables_, [&](const Table& table) { return find(table.name) != &table; });
}

const Table* Catalog::find(std::string_view name) const {
  const auto found = std::find_if(tables_.rbegin(), tables_.rend(), [&](const Table& table) {
    return syntax().folds_names ? table.name == name : same_name(table.name, name);
  });
  return found == tables_.rend() ? nullptr : &*found;
}

}  // namespace emifuzz::mutators::sql
