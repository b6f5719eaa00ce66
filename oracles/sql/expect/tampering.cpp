#include "oracles/sql/expect/tampering.h"

#include <algorithm>
#include <array>

#include "mutators/sql/meaning/functions.h"
#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"
#include "oracles/sql/check/relation.h"

namespace emifuzz::oracles::sql {
namespace {

/// Keeping such an index in step with its content is the user's job.
bool indexes_other_content(const m::Table& table) {
  return table.form == m::Table::Form::virtual_table && m::any_node(table.definition, [](const Node& node) {
           return node.is(Kind::keyword) && m::lower(node.text).starts_with("content") &&
                  m::mentions(node.text, "=");
         });
}

bool has_volatile_check(const m::Table& table) {
  const auto is_volatile = [](const Node& node) {
    return node.is(Kind::call) ? m::function_of(node) == nullptr
                               : node.is(Kind::literal) && node.text.starts_with("CURRENT_");
  };
  return m::any_node(table.definition, [&](const Node& node) {
    return node.is(Kind::check) && m::any_node(node, is_volatile);
  });
}

bool switches_a_safeguard_off(const std::string& pragma, bool schema_uses_like) {
  return m::mentions(pragma, "writable_schema") || m::mentions(pragma, "ignore_check_constraints") ||
         (m::mentions(pragma, "journal_mode") && m::mentions(pragma, "off")) ||
         (schema_uses_like && m::mentions(pragma, "case_sensitive_like"));
}

std::string text_at(const Row& row, std::size_t place) {
  const auto* text = place < row.size() ? std::get_if<std::string>(&row[place]) : nullptr;
  return text != nullptr ? *text : "";
}

bool is_described_alike(const m::Table& table, Database& database) {
  constexpr std::size_t kName = 1;
  constexpr std::size_t kType = 2;
  constexpr std::size_t kPlaceInKey = 5;
  constexpr std::size_t kIndexOrigin = 3;
  const std::string argument = "(" + m::quote_name(table.name) + ")";
  const Rows columns = database.query("PRAGMA table_info" + argument).rows;
  const Rows indexes = database.query("PRAGMA index_list" + argument).rows;
  // A primary key without an index of its own is the rowid.
  const bool key_is_rowid = std::none_of(
      indexes.begin(), indexes.end(), [](const Row& index) { return text_at(index, kIndexOrigin) == "pk"; });
  const std::vector<const m::Column*> ours = table.writable();
  return std::equal(ours.begin(), ours.end(), columns.begin(), columns.end(),
                    [&](const m::Column* column, const Row& row) {
                      if (!m::same_name(column->name, text_at(row, kName))) return false;
                      if (!table.ordinary()) return true;
                      const std::string type = m::upper(text_at(row, kType));
                      return column->type.affinity ==
                                 (table.strict && type == "ANY" ? m::Affinity::blob : m::affinity_of(type)) &&
                             column->rowid == (key_is_rowid && row.at(kPlaceInKey) != Value(std::int64_t{0}));
                    });
}

/// Whether a catalog that has read this statement knows what it did to the schema, and to what queries mean.
bool is_understood(const std::string& statement) {
  const Node tree = m::parse_statement(statement).tree;
  if (tree.is(Kind::command)) return !tree.text.starts_with("DROP");
  if (!tree.is(Kind::raw)) return true;
  const m::Token verb = m::Lexer(statement).next();
  if (verb.is("SET") || verb.is("PRAGMA")) {
    const std::string setting = m::lower(statement);
    return std::ranges::none_of(
        std::array{"collation", "schema", "default_order", "null_equals", "float_digits"},
        [&](const char* word) { return m::mentions(setting, word); });
  }
  return verb.is("INSERT") || verb.is("UPDATE") || verb.is("DELETE") || verb.is("ANALYZE") ||
         verb.is("VACUUM") || verb.is("PREPARE") || verb.is("BEGIN") || verb.is("COMMIT");
}

}  // namespace

bool is_tampered_with(Database& database) {
  const m::Catalog& catalog = database.catalog();
  bool has_virtual_table = false;
  for (const m::Table& table : catalog.tables()) {
    if (indexes_other_content(table) || has_volatile_check(table)) return true;
    has_virtual_table |= table.form == m::Table::Form::virtual_table;
  }
  const auto names_shadow_table = [&](const Node& node) {
    return node.is(Kind::table) && catalog.is_shadow_table(node.text);
  };
  bool schema_uses_like = false;
  for (const std::string& statement : database.set_up()) {
    const m::Token verb = m::Lexer(statement).next();
    if (verb.is("CREATE")) schema_uses_like |= m::mentions(m::lower(statement), "like");
    if (verb.is("PRAGMA") && switches_a_safeguard_off(m::lower(statement), schema_uses_like)) return true;
    if (has_virtual_table && m::any_node(m::parse_statement(statement).tree, names_shadow_table)) return true;
  }
  return false;
}

bool catalog_is_mistaken(Database& database) {
  if (database.language().is_typed) return !std::ranges::all_of(database.set_up(), is_understood);
  const std::list<m::Table>& tables = database.catalog().tables();
  return std::any_of(tables.begin(), tables.end(), [&](const m::Table& table) {
    // A query that reads a table with a hazard is not judged in any case.
    return table.form != m::Table::Form::view && table.footprint.hazard.empty() &&
           !is_described_alike(table, database);
  });
}

}  // namespace emifuzz::oracles::sql
