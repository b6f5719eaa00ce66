#include "mutators/sql/meaning/dialect.h"

#include <array>
#include <map>

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/printer.h"

namespace emifuzz::mutators::sql {
namespace {

constexpr auto kProbes = std::to_array<Probe>({
    {OptionalSyntax::truth_literals, "TRUE and FALSE", "SELECT (1 = 1) IS TRUE"},
    {OptionalSyntax::upsert, "UPSERT",
     "CREATE TABLE t(a INT UNIQUE); INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING"},
    {OptionalSyntax::windows, "window functions", "SELECT rank() OVER ()"},
    {OptionalSyntax::window_groups, "GROUPS frames",
     "SELECT count(*) OVER (ORDER BY a GROUPS CURRENT ROW EXCLUDE TIES) FROM (SELECT 1 AS a) AS t"},
    {OptionalSyntax::aggregate_filter, "FILTER", "SELECT count(*) FILTER (WHERE 1 = 1)"},
    {OptionalSyntax::nulls_order, "NULLS FIRST", "SELECT 1 ORDER BY 1 NULLS LAST"},
    {OptionalSyntax::generated_columns, "virtual generated columns",
     "CREATE TABLE t(a INT, b INT GENERATED ALWAYS AS (a) VIRTUAL)"},
    {OptionalSyntax::update_from, "UPDATE FROM",
     "CREATE TABLE t(a INT); UPDATE t SET a = b FROM (SELECT 1 AS b) AS u"},
    {OptionalSyntax::materialized_ctes, "MATERIALIZED", "WITH c AS MATERIALIZED (SELECT 1) SELECT * FROM c"},
    {OptionalSyntax::returning, "RETURNING", "CREATE TABLE t(a INT); DELETE FROM t RETURNING a"},
    {OptionalSyntax::right_join, "RIGHT and FULL JOIN",
     "SELECT * FROM (SELECT 1 AS a) AS t FULL JOIN (SELECT 2 AS b) AS u ON a = b"},
    {OptionalSyntax::distinct_from, "IS DISTINCT FROM", "SELECT 1 IS DISTINCT FROM 2"},
    {OptionalSyntax::having_without_group, "HAVING without GROUP BY", "SELECT count(*) HAVING 1 = 1"},
    {OptionalSyntax::aggregate_order, "ORDER BY in aggregates",
     "SELECT count(a ORDER BY a) FROM (SELECT 1 AS a) AS t"},
    {OptionalSyntax::stored_columns, "stored generated columns",
     "CREATE TABLE t(a INT, b INT GENERATED ALWAYS AS (a) STORED)"},
    {OptionalSyntax::partial_indexes, "partial indexes",
     "CREATE TABLE t(a INT); CREATE INDEX i ON t(a) WHERE a > 0"},
    {OptionalSyntax::free_full_join, "FULL JOIN on an inequality",
     "CREATE TABLE t(a INT); SELECT * FROM t FULL JOIN t AS u ON t.a < u.a"},
    {OptionalSyntax::free_outer_join, "subqueries in the ON of an outer join",
     "CREATE TABLE t(a INT); SELECT * FROM t LEFT JOIN t AS u ON EXISTS (SELECT 1 WHERE t.a < u.a)"},
    {OptionalSyntax::row_in_subquery, "rows IN a subquery", "SELECT (1, 2) IN (SELECT 1, 2)"},
    {OptionalSyntax::alter_not_null, "SET NOT NULL",
     "CREATE TABLE t(a INT); ALTER TABLE t ALTER a SET NOT NULL"},
    {OptionalSyntax::full_join, "",
     "SELECT * FROM (SELECT 1 AS a) AS t FULL JOIN (SELECT 2 AS b) AS u ON a = b"},
    {OptionalSyntax::values_rows, "", "SELECT 1 IN (VALUES (1), (2))"},
    {OptionalSyntax::intersect, "INTERSECT and EXCEPT", "SELECT 1 INTERSECT SELECT 1"},
    {OptionalSyntax::expression_indexes, "indexes on expressions",
     "CREATE TABLE t(a INT); CREATE INDEX i ON t((a + 1))"},
    {OptionalSyntax::correlated_from, "correlated subqueries in FROM",
     "SELECT (SELECT b FROM (SELECT t.a AS b) AS u) FROM (SELECT 1 AS a) AS t"},
});

/// Returns the probes of a language, in the order of their features.
std::map<OptionalSyntax, Probe> probes_of(const Language& language) {
  std::map<OptionalSyntax, Probe> probes;
  for (const Probe& probe : language.probes) probes.emplace(probe.feature, probe);
  for (const Probe& probe : kProbes) probes.emplace(probe.feature, probe);
  return probes;
}

Node probe_of(const Function& function) {
  Node use = call(function.name);
  for (const char letter : function.arguments) {
    use[slot::kArguments].kids.push_back(literal(letter == 'p'   ? "'$'"
                                                 : letter == 'q' ? "0.5"
                                                 : letter == 'k' ? "'a'"
                                                                 : "1"));
  }
  if (function.role >= Role::ranking) use[slot::kOver] = make(Kind::window);
  return query(core({std::move(use)}));
}

}  // namespace

Dialect Dialect::probe(const std::function<bool(std::string_view script)>& accepts, const Language& language,
                       std::vector<Switch> switches, FunctionCatalog listed) {
  Dialect dialect;
  dialect.language_ = &language;
  dialect.function_catalog_ = std::move(listed);
  for (const auto& [kind, names] : language.known_functions)
    for (const Token& name : tokens_of(names, language.syntax))
      dialect.function_catalog_.add(name.text, kind, -1);
  std::erase_if(switches, [&](const Switch& each) { return !accepts(each.set + ";" + each.reset); });
  dialect.switches_ = std::move(switches);
  for (const auto& [feature, probe] : probes_of(language))
    dialect.features_[static_cast<std::size_t>(feature)] = accepts(probe.script);
  // A form over a type that a case must first define is taken on trust.
  const auto needs_definition = [&](Sort sort) { return !language.types.rare(sort)->definition.empty(); };
  for (const std::string_view text : language.types.forms) {
    for (Form& form : forms_from(text, language))
      if (std::ranges::any_of(form.rare_sorts, needs_definition) ||
          accepts(spell(probe_of(form, language.types), language.syntax)))
        dialect.forms_.push_back(std::move(form));
  }
  for (const RareType& type : language.types.rare_types) {
    const std::string use = spell(query(core({constant_of(type, type.values.front())})), language.syntax);
    if (accepts(type.definition.empty() ? use : std::string(type.definition) + ";" + use))
      dialect.rare_types_.push_back(&type);
  }
  for (Function function : language.types.functions) {
    function.role = role_of(function.name, function.arguments.size()).value_or(Role::scalar);
    if (accepts(spell(probe_of(function), language.syntax)))
      dialect.functions_[static_cast<std::size_t>(function.role)].push_back(function);
  }
  return dialect;
}

void Dialect::add_listed_forms(const std::vector<std::string>& texts,
                               const std::function<bool(std::string_view script)>& accepts) {
  for (const std::string& text : texts) {
    for (Form& form : forms_from(text, *language_))
      if (form.role < Role::counting && accepts(spell(strict_probe_of(form, language_->types), syntax())))
        listed_forms_.push_back(std::move(form));
  }
}

Hazard Dialect::hazard_in(const Analysis& analysis) const {
  const Hazard of_function = function_catalog_.hazard_in(analysis);
  return of_function.empty() ? analysis.footprint().hazard : of_function;
}

std::vector<std::string_view> Dialect::missing() const {
  std::vector<std::string_view> names;
  for (const auto& [feature, probe] : probes_of(*language_))
    if (!has(feature) && !probe.name.empty()) names.push_back(probe.name);
  return names;
}

}  // namespace emifuzz::mutators::sql
