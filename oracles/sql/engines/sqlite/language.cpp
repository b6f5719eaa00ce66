#include "oracles/sql/engines/sqlite/language.h"

#include <array>

#include <fmt/format.h>

#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/lexer.h"
#include "targets/sql/shell_commands.h"

namespace emifuzz::oracles::sql {

namespace m = mutators::sql;
using m::Kind, m::Node;

namespace {

/// SQLite reads a name in double quotes as a string if nothing has that name. In backticks it is an error.
constexpr m::Syntax kSqliteSyntax = {.name_quotes = "\"`[", .strict_name_quote = '`'};

/// 2048 is SQLITE_DETERMINISTIC. Releases before 3.31 have no such list.
constexpr std::string_view kSqliteFunctions = R"sql(
  SELECT name, CASE WHEN type <> 's' THEN 'aggregate' WHEN flags & 2048 THEN 'scalar' ELSE 'volatile' END, narg
    FROM pragma_function_list)sql";

/// SQLite gives the rowid no collation, under either of its names.
constexpr m::Type kRowidType = {m::Affinity::integer, m::Collation::none};

bool is_rowid_alias(const Node& column, const Node& table) {
  m::Lexer type(column.label, kSqliteSyntax);
  if (type.next().unquoted() != "INTEGER" || type.next().kind != m::TokenKind::end) return false;
  const auto own_key = [](const Node& rule) {
    return rule.is(Kind::key, "PRIMARY KEY") && !rule.label.starts_with("DESC");
  };
  const auto table_key = [&](const Node& rule) {
    return rule.is(Kind::key, "PRIMARY KEY") && rule[0].kids.size() == 1 &&
           any_node(rule[0], [&](const Node& node) {
             return node.is(Kind::column) && m::same_name(node.text, column.text);
           });
  };
  return any_node(column, own_key) || any_node(table[m::slot::kConstraints], table_key);
}

void add_rowid(m::Table& table) {
  for (const char* name : {"rowid", "oid", "_rowid_"}) {
    if (find_column(table.columns, name) == nullptr)
      table.columns.push_back({name, kRowidType, true, true, false, true});
  }
}

m::Table ordinary_table(const Node& definition) {
  const auto has_option = [&](std::string_view option) {
    return any_node(definition[m::slot::kOptions], [&](const Node& node) { return node.text == option; });
  };
  const bool has_rowid = !has_option("WITHOUT ROWID");
  const bool computes_json = any_node(definition, [](const Node& node) {
    return (node.is(Kind::call) && node.text.starts_with("json")) ||
           (node.is(Kind::binary) && node.text.starts_with("->"));
  });
  m::Table table{definition.text, m::Table::Form::ordinary, definition, {}, has_option("STRICT")};
  for (const Node& column_definition : definition[m::slot::kColumns].kids) {
    m::Column column = column_from(column_definition);
    const bool takes_any = table.strict && column_definition.label == "ANY";
    column.type.affinity = takes_any ? m::Affinity::blob : m::affinity_of(column_definition.label);
    column.type.maybe_json = column.generated && computes_json;
    column.rowid = has_rowid && is_rowid_alias(column_definition, definition);
    if (column.rowid) column.type = kRowidType;
    table.columns.push_back(std::move(column));
  }
  if (has_rowid) add_rowid(table);
  return table;
}

m::Table virtual_table(const Node& definition) {
  m::Table table{definition.text, m::Table::Form::virtual_table, definition};
  const bool full_text =
      definition.label == "fts3" || definition.label == "fts4" || definition.label == "fts5";
  if (!full_text && !definition.label.starts_with("rtree"))
    table.footprint.hazard = {"an unknown virtual table", definition.label};
  // What affinity R*Tree declares differs between releases.
  const m::Type type = {full_text ? m::Affinity::blob : m::Affinity::unknown, m::Collation::binary};
  for (const Node& argument : definition[0].kids) {
    if (m::mentions(argument.text, "=")) continue;
    m::Lexer lexer(argument.text, kSqliteSyntax);
    const m::Token first = lexer.next();
    table.columns.push_back({(first.is("+") ? lexer.next() : first).unquoted(), type});
  }
  if (full_text) table.columns.push_back({table.name, type, true});
  add_rowid(table);
  return table;
}

m::Table sqlite_table_from(const Node& definition, const m::TypeSystem& /*types*/) {
  return definition.is(Kind::create_virtual) ? virtual_table(definition) : ordinary_table(definition);
}

m::Type sqlite_type_of(const Node& expression, const m::Analysis& analysis) {
  return combine_types(expression, [&](const Node& operand) { return analysis.at(operand).type; });
}

std::vector<m::Function> sqlite_functions() {
  // clang-format off
  return {
      {"abs", "e"}, {"coalesce", "ee"}, {"coalesce", "eee"}, {"ifnull", "ee"}, {"nullif", "ee"},
      {"iif", "eee"}, {"iif", "ee"}, {"unistr_quote", "e"}, {"min", "ee"}, {"max", "ee"}, {"min", "eee"},
      {"max", "eee"}, {"likely", "e"}, {"unlikely", "e"}, {"likelihood", "eq"}, {"length", "e"},
      {"octet_length", "e"}, {"lower", "e"}, {"upper", "e"}, {"trim", "e"}, {"trim", "ee"}, {"ltrim", "e"},
      {"rtrim", "e"}, {"rtrim", "ee"}, {"typeof", "e"}, {"hex", "e"}, {"unhex", "e"}, {"quote", "e"},
      {"instr", "ee"}, {"replace", "eee"}, {"substr", "ei"}, {"substr", "eii"}, {"substring", "ei"},
      {"round", "e"}, {"round", "ei"}, {"sign", "e"}, {"unicode", "e"}, {"char", "n"}, {"zeroblob", "n"},
      {"printf", "fe"}, {"format", "fe"}, {"concat", "ee"}, {"concat_ws", "eee"}, {"like", "ee"},
      {"glob", "ee"}, {"ceil", "e"}, {"ceiling", "e"}, {"floor", "e"}, {"trunc", "e"}, {"mod", "ee"},
      {"pow", "en"}, {"power", "en"}, {"sqrt", "e"}, {"exp", "i"}, {"ln", "e"}, {"log", "e"}, {"log2", "e"},
      {"log10", "e"}, {"sin", "e"}, {"cos", "e"}, {"tan", "e"}, {"asin", "e"}, {"acos", "e"}, {"atan", "e"},
      {"degrees", "e"}, {"radians", "e"}, {"pi", ""}, {"date", "d"}, {"date", "dm"}, {"time", "d"},
      {"datetime", "d"}, {"datetime", "dm"}, {"julianday", "d"}, {"unixepoch", "d"}, {"strftime", "td"},
      {"timediff", "dd"}, {"json", "j"}, {"json_extract", "jp"}, {"json_type", "j"}, {"json_type", "jp"},
      {"json_valid", "e"}, {"json_array_length", "j"}, {"json_remove", "jp"}, {"json_patch", "jj"},
      {"jsonb", "j"}, {"json_array", "e"}, {"json_array", "ee"}, {"json_quote", "e"}, {"json_object", "ke"},
      {"json_set", "jpe"}, {"json_insert", "jpe"}, {"json_replace", "jpe"}, {"count", ""}, {"count", "e"},
      {"median", "r"}, {"percentile_cont", "rq"}, {"percentile_disc", "rq"}, {"min", "e"}, {"max", "e"},
      {"sum", "e"}, {"total", "e"}, {"avg", "e"}, {"group_concat", "e"}, {"group_concat", "ek"},
      {"string_agg", "ek"}, {"json_group_array", "e"}, {"json_group_object", "ke"}, {"rank", ""},
      {"dense_rank", ""}, {"percent_rank", ""}, {"cume_dist", ""}, {"row_number", ""}, {"ntile", "n"},
      {"lag", "e"}, {"lag", "ene"}, {"lead", "e"}, {"lead", "en"}, {"first_value", "e"}, {"last_value", "e"},
      {"nth_value", "en"},
  };
  // clang-format on
}

std::optional<m::BoundQuery> bind_in_shell(const Node& literal, m::Sort /*sort*/,
                                           const m::QueryWith& query_with) {
  namespace command = targets::sql::command;
  return m::BoundQuery{query_with(m::make(Kind::parameter, ":p")),
                       {fmt::format("{}:p \"{}\"", command::kSetParameter, literal.text)},
                       {std::string(command::kClearParameters)}};
}

std::vector<std::string> edited_statistics(const m::Catalog& catalog, std::size_t variant) {
  // These claim tiny and huge tables, with selective and useless indexes.
  constexpr std::array kClaims = {"1000000 500000 1000 10 1", "8 2 1 1 1", "100000 10 2 1 1",
                                  "1000 1000 500 250 100"};
  const std::string reload = "ANALYZE sqlite_master";
  if (variant == 0) return {"ANALYZE"};
  if (variant == 1) return {reload, "DELETE FROM sqlite_stat1", reload};
  std::vector<std::string> statements = {"ANALYZE"};
  for (const m::Table& table : catalog.tables()) {
    if (!table.ordinary()) continue;
    statements.push_back(fmt::format("UPDATE sqlite_stat1 SET stat = '{}' WHERE tbl = {}",
                                     kClaims.at(variant++ % kClaims.size()),
                                     m::string_literal(table.name).text));
  }
  statements.push_back(reload);
  return statements;
}

}  // namespace

const m::Language& sqlite_language() {
  using enum m::Capability;
  static const m::Language kLanguage = {
      .name = "sqlite",
      .syntax = kSqliteSyntax,
      .types = {.model = m::TypeModel::affinities,
                .table_from = sqlite_table_from,
                .type_of = sqlite_type_of,
                .functions = sqlite_functions(),
                .type_function = "typeof"},
      .capabilities = {rowids, index_hints, conflict_clauses, alter_table, first_row_subqueries,
                       empty_in_lists, named_values_columns, standard_rows, least_nulls, likelihood_hints,
                       instead_of_triggers, change_count, integrity_check, foreign_key_check, scan_settings},
      .probes = {{m::OptionalSyntax::strict_tables, "STRICT", "CREATE TABLE t(a ANY) STRICT"},
                 {m::OptionalSyntax::upsert_without_target, "",
                  "CREATE TABLE t(a UNIQUE); INSERT INTO t VALUES (1) ON CONFLICT DO UPDATE SET a = 2"},
                 {m::OptionalSyntax::json_arrows, "-> and ->>", "SELECT '[1]' ->> 0"},
                 {m::OptionalSyntax::json_each, "json_each", "SELECT * FROM json_each('[]')"},
                 {m::OptionalSyntax::rtree, "R*Tree", "CREATE VIRTUAL TABLE t USING rtree(a, b, c)"},
                 {m::OptionalSyntax::fts4, "FTS4", "CREATE VIRTUAL TABLE t USING fts4(a)"},
                 {m::OptionalSyntax::fts5, "FTS5", "CREATE VIRTUAL TABLE t USING fts5(a)"}},
      .column_types = {"", "", "INT", "INT", "INTEGER", "TEXT", "TEXT", "TEXT", "REAL", "REAL", "NUMERIC",
                       "BLOB"},
      .generation = {.encodings = {"PRAGMA encoding = 'UTF-16le'", "PRAGMA encoding = 'UTF-16be'"},
                     .make_like_case_sensitive = "PRAGMA case_sensitive_like = ON",
                     .enforce_foreign_keys = "PRAGMA foreign_keys = ON",
                     .maintenance = {"REINDEX", "REINDEX", "VACUUM"},
                     .statistics_table = "sqlite_stat1",
                     .statistics_reloader = "sqlite_master",
                     .collations = {"NOCASE", "NOCASE", "RTRIM", "BINARY"},
                     .key_conflict_clauses = {"ON CONFLICT REPLACE", "ON CONFLICT IGNORE"},
                     .has_triggers = true,
                     .has_descending_keys = true,
                     .indexes_any_term = true,
                     .like_operators = {"LIKE", "LIKE", "LIKE", "GLOB", "GLOB", "NOT LIKE", "NOT GLOB"},
                     .like_escapes = {"a", "%", "_", "1", "/"},
                     .row_subquery_operators = {},
                     .has_unordered_groups_frames = true,
                     .orders_aggregates_by_constants = true,
                     .has_star_over_merged_columns = true,
                     .correlates_grouped_expressions = true,
                     .assigns_subquery_rows = true,
                     .row_counts = {1, 2, 3, 4, 5, 5, 6, 7},
                     .row_counts_for_joins = {1, 2, 3, 3, 4, 4},
                     .expression_weight = 1},
      .main_schema = "main",
      .temp_schema = "temp",
      .internal_prefix = "sqlite_",
      .statistics_prefix = "sqlite_stat",
      .bind = bind_in_shell,
      .optimizer_off = {".testctrl optimizations 0xffffffff"},
      .optimizer_on = {".testctrl optimizations 0"},
      .scan_settings = {{"automatic_index", "PRAGMA automatic_index = OFF", "PRAGMA automatic_index = ON"},
                        {"reverse_unordered_selects", "PRAGMA reverse_unordered_selects = ON",
                         "PRAGMA reverse_unordered_selects = OFF"}},
      .functions_query = kSqliteFunctions,
      .statistics = edited_statistics};
  return kLanguage;
}

}  // namespace emifuzz::oracles::sql
