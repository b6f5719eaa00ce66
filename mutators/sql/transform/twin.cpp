#include "mutators/sql/transform/twin.h"

#include <algorithm>

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/printer.h"
#include "mutators/sql/transform/restructure.h"

namespace emifuzz::mutators::sql {
namespace {

std::string twin_name(const std::string& name, const Language& language) {
  return language.temp_schema.empty() ? "twin_" + name : name;
}

Node in_schema(std::string_view schema, const Table& table) {
  return make(Kind::table, table.name, make(Kind::name, schema));
}

Node stored_table(const Table& table, const Language& language) {
  return language.temp_schema.empty()
             ? sql::table(table.name)
             : in_schema(table.schema.empty() ? language.main_schema : table.schema, table);
}

Node plain_definition(const Table& table) {
  Node columns = list_of();
  for (const Column* item : table.visible()) {
    Node definition = make(Kind::column_definition, item->name);
    if (!item->declared.empty()) {
      definition.label = item->declared;
    } else if (item->rowid) {
      definition.label = "INTEGER PRIMARY KEY";
    } else if (item->type.affinity != Affinity::blob) {
      definition.label = type_name_of(item->type.affinity);
    }
    if (!item->collation.empty()) definition.kids.push_back(make(Kind::collation, item->collation));
    if (item->type.effective_collation() != Collation::binary)
      definition.kids.push_back(make(Kind::collation, name_of(item->type.collation)));
    columns.kids.push_back(std::move(definition));
  }
  return make(Kind::create_table, table.name, std::move(columns));
}

bool is_copied(const Table& table, const Catalog& catalog, const Footprint& footprint) {
  return copies_every_table(catalog) || std::ranges::count(footprint.reads, &table) != 0;
}

Node copy_statement(const Table& table, TwinForm form, bool keep_rowids, const Language& language) {
  std::vector<const Column*> columns = form == TwinForm::plain ? table.visible() : table.writable();
  const auto rowid = std::ranges::find_if(table.columns, [](const Column& item) { return item.rowid; });
  const bool adds_rowid = keep_rowids && rowid != table.columns.end() && rowid->hidden;
  if (adds_rowid) columns.push_back(&*rowid);
  const Node source = stored_table(table, language);
  const Node target = language.temp_schema.empty() ? sql::table(twin_name(table.name, language))
                                                   : in_schema(language.temp_schema, table);
  if (form == TwinForm::plain && !adds_rowid) return insert_into("INSERT", target, {}, select_all(source));
  return copy_columns(columns, source, target);
}

}  // namespace

bool copies_every_table(const Catalog& catalog) {
  constexpr std::size_t kMostTables = 8;
  return catalog.tables().size() <= kMostTables;
}

Node copy_columns(const std::vector<const Column*>& columns, const Node& source, const Node& target) {
  Node names = list_of();
  std::vector<Node> values;
  for (const Column* item : columns) {
    names.kids.push_back(make(Kind::name, item->name));
    values.push_back(column("", item->name));
  }
  return insert_into("INSERT", target, std::move(names), query(core(std::move(values), source)));
}

Node on_twin(Node statement, const Catalog& catalog) {
  walk(statement, [&](Node& node) {
    const Table* table = node.is(Kind::table) ? catalog.find(node) : nullptr;
    if (table == nullptr || (!table->ordinary() && table->form != Table::Form::view) || table->is_open)
      return;
    node[1] = {};
    const std::string name = twin_name(node.text, catalog.language());
    if (name != node.text) node.label = visible_name(node);
    node.text = name;
  });
  return statement;
}

std::vector<std::string> twin_statements(const Catalog& catalog, const Footprint& footprint, TwinForm form,
                                         bool keep_rowids, std::string_view storage) {
  const Language& language = catalog.language();
  if (storage.empty() && !language.storage_engines.empty()) storage = language.storage_engines.front();
  std::vector<std::string> statements;
  for (const Table& table : catalog.tables()) {
    if ((!table.ordinary() && table.form != Table::Form::view) || !is_copied(table, catalog, footprint) ||
        (!table.schema.empty() && table.schema == language.temp_schema))
      continue;
    Node definition = table.ordinary() && form == TwinForm::plain ? plain_definition(table)
                      : table.ordinary()                          ? table.definition
                                                                  : on_twin(table.definition, catalog);
    definition.text = twin_name(table.name, language);
    if (table.is_partitioned()) definition[slot::kOptions] = {};
    if (table.ordinary() && !storage.empty())
      definition[slot::kOptions] = list_of(make(Kind::keyword, storage));
    if (table.ordinary() && form == TwinForm::reversed_columns)
      std::ranges::reverse(definition[slot::kColumns].kids);
    definition.set(slot::Extra::schema, {});
    statements.push_back(spell(labelled(std::move(definition), "TEMP"), catalog.syntax()));
    for (Node index : form == TwinForm::indexed ? catalog.indexes() : std::vector<Node>()) {
      if (catalog.find(index[slot::kIndexedTable]) != &table) continue;
      index[slot::kIndexedTable] = sql::table(twin_name(table.name, language));
      statements.push_back(spell(index, catalog.syntax()));
    }
    if (table.ordinary())
      statements.push_back(
          spell(copy_statement(table, form, keep_rowids, catalog.language()), catalog.syntax()));
  }
  return statements;
}

std::vector<std::string> refill_statements(const Catalog& catalog, const Footprint& footprint) {
  const Language& language = catalog.language();
  std::vector<std::string> statements;
  for (const Table& table : catalog.tables()) {
    if (!table.ordinary() || !is_copied(table, catalog, footprint)) continue;
    const std::string saved = "rows_of_" + table.name;
    std::vector<Node> values;
    for (const Column* item : table.writable()) {
      Node& value = values.emplace_back(column("", item->name));
      // The plus keeps the saved columns free of any affinity.
      if (language.types.model == TypeModel::affinities) value = make(Kind::unary, "+", value);
    }
    const Node own = sql::table(table.name);
    Node reversed = select_all(sql::table(saved));
    reversed[slot::kOrderBy] = list_of(
        make(Kind::ordering, "DESC", language.has(Capability::rowids) ? column("", "rowid") : integer(1)));
    for (const Node& statement :
         {labelled(make(Kind::create_table_as, saved, query(core(std::move(values), own))), "TEMP"),
          make(Kind::delete_from, "", Node(), own),
          insert_into("INSERT OR ABORT", own, {}, std::move(reversed))})
      statements.push_back(spell(statement, language.syntax));
  }
  return statements;
}

}  // namespace emifuzz::mutators::sql
