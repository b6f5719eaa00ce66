#include "mutators/sql/meaning/dialect.h"

#include <array>

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::mutators::sql {
namespace {

struct Probe {
  Feature feature;
  std::string_view name;
  std::string_view script;
};

constexpr std::array<Probe, static_cast<std::size_t>(Feature::count)> kProbes = {{
    {Feature::truth_literals, "TRUE and FALSE", "SELECT 1 IS TRUE"},
    {Feature::upsert, "UPSERT", "CREATE TABLE t(a UNIQUE); INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING"},
    {Feature::windows, "window functions", "SELECT rank() OVER ()"},
    {Feature::window_groups, "GROUPS frames", "SELECT count(*) OVER (GROUPS CURRENT ROW EXCLUDE TIES)"},
    {Feature::aggregate_filter, "FILTER", "SELECT count(*) FILTER (WHERE 1)"},
    {Feature::nulls_order, "NULLS FIRST", "SELECT 1 ORDER BY 1 NULLS LAST"},
    {Feature::generated_columns, "generated columns", "CREATE TABLE t(a, b AS (a))"},
    {Feature::update_from, "UPDATE FROM", "CREATE TABLE t(a); UPDATE t SET a = b FROM (SELECT 1 AS b)"},
    {Feature::materialized_ctes, "MATERIALIZED", "WITH c AS MATERIALIZED (SELECT 1) SELECT * FROM c"},
    {Feature::returning, "RETURNING", "CREATE TABLE t(a); DELETE FROM t RETURNING a"},
    {Feature::strict_tables, "STRICT", "CREATE TABLE t(a ANY) STRICT"},
    {Feature::json_arrows, "-> and ->>", "SELECT '[1]' ->> 0"},
    {Feature::right_join, "RIGHT and FULL JOIN", "SELECT * FROM (SELECT 1) FULL JOIN (SELECT 2)"},
    {Feature::distinct_from, "IS DISTINCT FROM", "SELECT 1 IS DISTINCT FROM 2"},
    {Feature::having_without_group, "HAVING without GROUP BY", "SELECT count(*) HAVING 1"},
    {Feature::aggregate_order, "ORDER BY in aggregates", "SELECT group_concat('a' ORDER BY 'b')"},
    {Feature::json_each, "json_each", "SELECT * FROM json_each('[]')"},
    {Feature::rtree, "R*Tree", "CREATE VIRTUAL TABLE t USING rtree(a, b, c)"},
    {Feature::fts4, "FTS4", "CREATE VIRTUAL TABLE t USING fts4(a)"},
    {Feature::fts5, "FTS5", "CREATE VIRTUAL TABLE t USING fts5(a)"},
}};

std::string probe_of(const Function& function) {
  Node use = call(function.name);
  for (const char letter : function.arguments) {
    use[slot::kArguments].kids.push_back(literal(letter == 'p'   ? "'$'"
                                                 : letter == 'q' ? "0.5"
                                                 : letter == 'k' ? "'a'"
                                                                 : "1"));
  }
  if (function.role >= Role::ranking) use[slot::kOver] = make(Kind::window);
  return "SELECT " + print(use);
}

}  // namespace

Dialect Dialect::probe(const std::function<bool(std::string_view script)>& accepts) {
  Dialect dialect;
  for (const Probe& probe : kProbes)
    dialect.features_[static_cast<std::size_t>(probe.feature)] = accepts(probe.script);
  for (const Function& function : sql::functions()) {
    if (accepts(probe_of(function)))
      dialect.functions_[static_cast<std::size_t>(function.role)].push_back(function);
  }
  return dialect;
}

std::vector<std::string_view> Dialect::missing() const {
  std::vector<std::string_view> names;
  for (const Probe& probe : kProbes) {
    if (!has(probe.feature)) names.push_back(probe.name);
  }
  return names;
}

}  // namespace emifuzz::mutators::sql
