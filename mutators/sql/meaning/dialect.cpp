#include "mutators/sql/meaning/dialect.h"

#include <array>

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::mutators::sql {
namespace {

/// The languages for which the generator can use a feature.
enum class For : std::uint8_t { all, untyped, typed };

struct Probe {
  Feature feature;
  std::string_view name;
  std::string_view script;
  For use = For::all;

  [[nodiscard]] bool suits(const Language& language) const {
    return use == For::all || (use == For::typed) == language.is_typed;
  }
};

constexpr std::array<Probe, static_cast<std::size_t>(Feature::count)> kProbes = {{
    {Feature::truth_literals, "TRUE and FALSE", "SELECT (1 = 1) IS TRUE"},
    {Feature::upsert, "UPSERT",
     "CREATE TABLE t(a INT UNIQUE); INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING"},
    {Feature::windows, "window functions", "SELECT rank() OVER ()"},
    {Feature::window_groups, "GROUPS frames",
     "SELECT count(*) OVER (ORDER BY a GROUPS CURRENT ROW EXCLUDE TIES) FROM (SELECT 1 AS a) AS t"},
    {Feature::aggregate_filter, "FILTER", "SELECT count(*) FILTER (WHERE 1 = 1)"},
    {Feature::nulls_order, "NULLS FIRST", "SELECT 1 ORDER BY 1 NULLS LAST"},
    {Feature::generated_columns, "virtual generated columns",
     "CREATE TABLE t(a INT, b INT GENERATED ALWAYS AS (a) VIRTUAL)"},
    {Feature::update_from, "UPDATE FROM",
     "CREATE TABLE t(a INT); UPDATE t SET a = b FROM (SELECT 1 AS b) AS u"},
    {Feature::materialized_ctes, "MATERIALIZED", "WITH c AS MATERIALIZED (SELECT 1) SELECT * FROM c"},
    {Feature::returning, "RETURNING", "CREATE TABLE t(a INT); DELETE FROM t RETURNING a"},
    {Feature::strict_tables, "STRICT", "CREATE TABLE t(a ANY) STRICT", For::untyped},
    {Feature::json_arrows, "-> and ->>", "SELECT '[1]' ->> 0", For::untyped},
    {Feature::right_join, "RIGHT and FULL JOIN",
     "SELECT * FROM (SELECT 1 AS a) AS t FULL JOIN (SELECT 2 AS b) AS u ON a = b"},
    {Feature::distinct_from, "IS DISTINCT FROM", "SELECT 1 IS DISTINCT FROM 2"},
    {Feature::having_without_group, "HAVING without GROUP BY", "SELECT count(*) HAVING 1 = 1"},
    {Feature::aggregate_order, "ORDER BY in aggregates",
     "SELECT count(a ORDER BY a) FROM (SELECT 1 AS a) AS t"},
    {Feature::json_each, "json_each", "SELECT * FROM json_each('[]')", For::untyped},
    {Feature::rtree, "R*Tree", "CREATE VIRTUAL TABLE t USING rtree(a, b, c)", For::untyped},
    {Feature::fts4, "FTS4", "CREATE VIRTUAL TABLE t USING fts4(a)", For::untyped},
    {Feature::fts5, "FTS5", "CREATE VIRTUAL TABLE t USING fts5(a)", For::untyped},
    {Feature::stored_columns, "stored generated columns",
     "CREATE TABLE t(a INT, b INT GENERATED ALWAYS AS (a) STORED)"},
    {Feature::partial_indexes, "partial indexes",
     "CREATE TABLE t(a INT); CREATE INDEX i ON t(a) WHERE a > 0"},
    {Feature::index_methods, "hash and BRIN indexes",
     "CREATE TABLE t(a INT); CREATE INDEX i ON t USING brin(a)", For::typed},
    {Feature::quantifiers, "ANY and ALL", "SELECT 1 < ALL (SELECT 2)", For::typed},
    {Feature::lateral, "LATERAL", "SELECT * FROM (SELECT 1 AS a) AS t, LATERAL (SELECT a AS b) AS u",
     For::typed},
    {Feature::free_full_join, "FULL JOIN on an inequality",
     "CREATE TABLE t(a INT); SELECT * FROM t FULL JOIN t AS u ON t.a < u.a"},
    {Feature::free_outer_join, "subqueries in the ON of an outer join",
     "CREATE TABLE t(a INT); SELECT * FROM t LEFT JOIN t AS u ON EXISTS (SELECT 1 WHERE t.a < u.a)"},
    {Feature::row_in_subquery, "rows IN a subquery", "SELECT (1, 2) IN (SELECT 1, 2)"},
    {Feature::alter_not_null, "SET NOT NULL", "CREATE TABLE t(a INT); ALTER TABLE t ALTER a SET NOT NULL"},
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

Dialect Dialect::probe(const std::function<bool(std::string_view script)>& accepts, const Language& language,
                       std::vector<Switch> switches) {
  Dialect dialect;
  dialect.language_ = &language;
  std::erase_if(switches, [&](const Switch& each) { return !accepts(each.set + ";" + each.reset); });
  dialect.switches_ = std::move(switches);
  for (const Probe& probe : kProbes)
    dialect.features_[static_cast<std::size_t>(probe.feature)] =
        probe.suits(language) && accepts(probe.script);
  for (const std::string_view text : language.forms) {
    for (Form& form : forms_from(text))
      if (accepts(print(probe_of(form)))) dialect.forms_.push_back(std::move(form));
  }
  if (language.is_typed) return dialect;
  for (const Function& function : sql::functions()) {
    if (accepts(probe_of(function)))
      dialect.functions_[static_cast<std::size_t>(function.role)].push_back(function);
  }
  return dialect;
}

std::vector<std::string_view> Dialect::missing() const {
  std::vector<std::string_view> names;
  for (const Probe& probe : kProbes) {
    if (probe.suits(*language_) && !has(probe.feature)) names.push_back(probe.name);
  }
  return names;
}

}  // namespace emifuzz::mutators::sql
