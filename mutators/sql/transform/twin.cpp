#include "mutators/sql/transform/twin.h"

#include <algorithm>

#include <fmt/core.h>

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/printer.h"
#include "mutators/sql/transform/restructure.h"

namespace emifuzz::mutators::sql {
namespace {

std::string name_list(const std::vector<const Column*>& columns, std::string_view prefix = "") {
  std::string names;
  for (const Column* item : columns)
    names.append(names.empty() ? "" : ", ").append(prefix).append(quote_name(item->name));
  return names;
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
    if (item->type.effective_collation() != Collation::binary)
      definition.kids.push_back(make(Kind::collation, name_of(item->type.collation)));
    columns.kids.push_back(std::move(definition));
  }
  return make(Kind::create_table, table.name, std::move(columns));
}

std::string copy_statement(const Table& table, TwinForm form, bool keep_rowids, const Language& language) {
  std::vector<const Column*> columns = form == TwinForm::plain ? table.visible() : table.writable();
  const auto rowid =
      std::find_if(table.columns.begin(), table.columns.end(), [](const Column& item) { return item.rowid; });
  const bool adds_rowid = keep_rowids && rowid != table.columns.end() && rowid->hidden;
  if (form == TwinForm::plain && !adds_rowid)
    return fmt::format("INSERT INTO {1}.{0} SELECT * FROM {2}.{0}", quote_name(table.name),
                       language.temp_schema, language.main_schema);
  if (adds_rowid) columns.push_back(&*rowid);
  return fmt::format("INSERT INTO {1}.{0}({3}) SELECT {3} FROM {2}.{0}", quote_name(table.name),
                     language.temp_schema, language.main_schema, name_list(columns));
}

}  // namespace

std::vector<std::string> twin_statements(const Catalog& catalog, TwinForm form, bool keep_rowids) {
  std::vector<std::string> statements;
  for (const Table& table : catalog.tables()) {
    if (table.form == Table::Form::virtual_table) continue;
    Node definition = table.ordinary() && form == TwinForm::plain ? plain_definition(table)
                                                                  : without_index_hints(table.definition);
    if (table.ordinary() && form == TwinForm::reversed_columns)
      std::reverse(definition[slot::kColumns].kids.begin(), definition[slot::kColumns].kids.end());
    statements.push_back(print(labelled(std::move(definition), "TEMP")));
    if (table.ordinary()) statements.push_back(copy_statement(table, form, keep_rowids, catalog.language()));
  }
  return statements;
}

std::vector<std::string> refill_statements(const Catalog& catalog) {
  const bool is_typed = catalog.language().is_typed;
  std::vector<std::string> statements;
  for (const Table& table : catalog.tables()) {
    if (!table.ordinary()) continue;
    const std::string name = quote_name(table.name);
    const std::string saved = quote_name("rows_of_" + table.name);
    // The plus keeps the saved columns free of any affinity.
    statements.push_back(fmt::format("CREATE TEMP TABLE {} AS SELECT {} FROM {}", saved,
                                     name_list(table.writable(), is_typed ? "" : "+"), name));
    statements.push_back("DELETE FROM " + name);
    statements.push_back(fmt::format("INSERT OR ABORT INTO {} SELECT * FROM {} ORDER BY {} DESC", name, saved,
                                     is_typed ? "1" : "rowid"));
  }
  return statements;
}

}  // namespace emifuzz::mutators::sql
