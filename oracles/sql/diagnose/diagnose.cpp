#include "oracles/sql/diagnose/diagnose.h"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mutators/sql/meaning/analysis.h"
#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/parser.h"
#include "oracles/sql/diagnose/blame.h"

namespace emifuzz::oracles::sql {
namespace {

using Traits = std::set<std::string_view>;

enum class Level : std::uint8_t { schema, query, expression };

struct Trait {
  std::string_view construct;
  std::string_view name;
  Level level;
};

/// These constructs have code of their own in a planner, and each counts as a trait. The others
/// only carry a bug's values around, and come and go between its reduced cases.
constexpr auto kTraits = std::to_array<Trait>({
    {"generated-column", "generated column", Level::schema},
    {"without-rowid", "WITHOUT ROWID", Level::schema},
    {"partial-index", "partial index", Level::schema},
    {"expression-index", "expression index", Level::schema},
    {"descending-index", "descending index", Level::schema},
    {"rtree", "R*Tree", Level::schema},
    {"fts", "full-text table", Level::schema},
    {"trigger", "trigger", Level::schema},
    {"foreign-key", "foreign key", Level::schema},
    {"upsert", "UPSERT", Level::schema},
    {"update", "UPDATE", Level::schema},
    {"add-column", "ADD COLUMN", Level::schema},
    {"partition", "partitions", Level::schema},
    {"storage-engine", "storage engine", Level::schema},
    {"asof-join", "ASOF join", Level::query},
    {"semi-join", "SEMI or ANTI join", Level::query},
    {"grouping-sets", "grouping sets", Level::query},
    {"distinct-on", "DISTINCT ON", Level::query},
    {"with-ties", "WITH TIES", Level::query},
    {"left-join", "outer join", Level::query},
    {"right-join", "right join", Level::query},
    {"full-join", "right join", Level::query},
    {"using", "USING", Level::query},
    {"from-subquery", "subquery in FROM", Level::query},
    {"view", "subquery in FROM", Level::query},
    {"cte", "subquery in FROM", Level::query},
    {"nested-join", "subquery in FROM", Level::query},
    {"recursive-cte", "recursive CTE", Level::query},
    {"in-subquery", "IN subquery", Level::query},
    {"any-all", "ANY or ALL", Level::query},
    {"lateral", "LATERAL", Level::query},
    {"exists", "EXISTS", Level::query},
    {"union-all", "compound", Level::query},
    {"set-operation", "compound", Level::query},
    {"distinct", "DISTINCT", Level::query},
    {"group-by", "GROUP BY", Level::query},
    {"having", "HAVING", Level::query},
    {"min-max", "aggregate", Level::query},
    {"aggregate", "aggregate", Level::query},
    {"window-function", "window", Level::query},
    {"order-by", "ORDER BY", Level::query},
    {"limit", "LIMIT", Level::query},
    {"table-function", "table-valued function", Level::query},
    {"scalar-subquery", "scalar subquery", Level::expression},
    {"row-value", "row value", Level::expression},
    {"like", "LIKE", Level::expression},
    {"likelihood", "likely()", Level::expression},
    {"column-collation", "collation", Level::expression},
    {"collate-operator", "collation", Level::expression},
    {"json-function", "JSON", Level::expression},
    {"json-arrow", "JSON", Level::expression},
    {"is-true", "IS TRUE", Level::expression},
    {"between", "BETWEEN", Level::expression},
    {"in-list", "IN list", Level::expression},
    {"or", "OR", Level::expression},
    {"rowid", "rowid", Level::expression},
    {"large-number", "large number", Level::expression},
});

/// This many traits of the schema and the query rarely meet in two bugs.
constexpr std::size_t kTellingTraits = 3;

void add_traits(const Node& statement, const m::Language& language, Traits& traits) {
  // Statistics only choose among plans that exist anyway.
  if (statement.is(Kind::update) && language.is_internal_table(statement[slot::kTarget].text)) return;
  for (const std::string_view construct : m::constructs_in(statement, language)) {
    const auto* found = std::ranges::find(kTraits, construct, &Trait::construct);
    if (found != kTraits.end()) traits.insert(found->name);
  }
}

Traits traits_of(const std::vector<Node>& statements, const m::Language& language) {
  Traits traits;
  for (const Node& statement : statements) {
    add_traits(statement, language, traits);
    if (!statement.is(Kind::create_virtual) || !statement.label.starts_with("rtree") ||
        !statement[0].present())
      continue;
    // The first column of an R*Tree is its rowid.
    if (m::any_node(statements.back(),
                    [&](const Node& node) { return node.is(Kind::column, statement[0][0].text); }))
      traits.insert("rowid");
  }
  return traits;
}

/// The reducer has made every constant a small integer that could be one.
void add_constants(const Node& query, Traits& traits) {
  m::walk(query, [&](const Node& node) {
    if (!node.is(Kind::literal) || m::is_integer_literal(node) || m::is_truth_literal(node)) return;
    traits.insert(m::is_null_literal(node)    ? "NULL"
                  : node.text.ends_with('\'') ? "text constant"
                                              : "real constant");
  });
}

Traits down_to(Level level, const Traits& traits) {
  Traits kept;
  for (const Trait& trait : kTraits) {
    if (trait.level <= level && traits.contains(trait.name)) kept.insert(trait.name);
  }
  return kept;
}

/// Says whether the sides would agree if 1 were 1.0.
bool differ_only_in_realness(const Script& script, Database& database) {
  Observation seen = run_script(script, database);
  for (Rows* side : {&seen.source, &seen.follow_up}) {
    for (Row& row : *side) {
      for (Value& value : row) {
        if (const auto* integer = std::get_if<std::int64_t>(&value)) value = static_cast<double>(*integer);
      }
    }
  }
  return seen.outcome == Outcome::violated && seen.reason.empty() &&
         meets(script.expect, seen.source, seen.follow_up);
}

std::vector<std::string> origins_of(const std::vector<Node>& statements, const m::Language& language) {
  std::set<std::string> rules;
  for (const Node& statement : statements)
    for (const std::string_view construct : m::constructs_in(statement, language))
      rules.insert(fmt::format("rule/{}", construct));
  return {rules.begin(), rules.end()};
}

std::string title_of(std::string_view what, const Traits& traits) {
  return fmt::format("{} with {}{}", what, traits.empty() ? "a plain query" : "", fmt::join(traits, ", "));
}

bool fails_integrity_check(const Script& script, Database& database) {
  const Script check = script_of(integrity_experiment(), "", script.first_set_up());
  return run_script(check, database).failed();
}

}  // namespace

std::string cheap_signature(const Script& script, const Node& query, Database& database) {
  Traits traits;
  add_traits(query, database.language(), traits);
  const m::Analysis analysis(query, database.catalog());
  for (const m::Table* read : analysis.footprint().reads)
    add_traits(read->definition, database.language(), traits);
  return fmt::format("{}: {}", database.inspector().quick_blame(script, database), fmt::join(traits, ", "));
}

Diagnosis diagnose(const Failure& failure, Database& database, const m::Dialect& dialect) {
  const std::optional<Script> script = parse_script(m::split(failure.repro, database.syntax()));
  Diagnosis diagnosis;
  if (!script) return diagnosis;
  const std::vector<Node> statements = m::parse_script(failure.source, database.syntax());
  Traits traits = traits_of(statements, database.language());
  const bool message_suffices = database.inspector().message_identifies_bug(failure);
  if (failure.kind == FailureKind::crash || failure.kind == FailureKind::hang) {
    diagnosis.shape = {failure.actual};
    diagnosis.title = failure.actual;
    if (!message_suffices)
      for (const std::string_view trait : down_to(Level::query, traits)) diagnosis.shape.emplace_back(trait);
    return diagnosis;
  }
  diagnosis.origins = origins_of(statements, database.language());
  if (failure.kind == FailureKind::slowdown) {
    traits = down_to(Level::query, traits);
    diagnosis.shape.assign(traits.begin(), traits.end());
    diagnosis.title = title_of("Tenfold time", traits);
    return diagnosis;
  }
  diagnosis.blame = blame_for(*script, database, dialect);
  if (failure.kind == FailureKind::internal_error && message_suffices) {
    diagnosis.title = without_particulars(failure.actual);
    diagnosis.shape = {diagnosis.title};
    for (const std::string_view trait : down_to(Level::schema, traits)) diagnosis.shape.emplace_back(trait);
    return diagnosis;
  }
  const Traits of_schema = down_to(Level::schema, traits);
  const Traits of_structure = down_to(Level::query, traits);

  // The shape keeps no more than is needed to tell bugs apart. In the first two cases the table or its index
  // gives out a wrong value, and the query only decides where that shows.
  std::string_view what = script->expect == Expectation::estimate_at_most ? "Higher estimate"
                          : failure.kind == FailureKind::wrong_result     ? "Wrong result"
                          : failure.kind == FailureKind::corruption       ? "Corruption"
                                                                          : "Internal error";
  if (dialect.has(m::Capability::integrity_check) && fails_integrity_check(*script, database)) {
    what = "Failed integrity check";
    if (const std::string index = blamed_index(*script, database); !index.empty()) diagnosis.blame = index;
    traits = of_schema;
    traits.insert("failed integrity check");
  } else if (!of_schema.empty() && differ_only_in_realness(*script, database)) {
    what = "Integer for real";
    traits = of_schema;
    traits.insert("integer for real");
  } else if (of_structure.size() >= kTellingTraits) {
    traits = of_structure;
  } else if (traits.size() <= 1 && !traits.contains("large number") && !statements.empty()) {
    add_constants(statements.back(), traits);
    if (std::ranges::count(kCanonical, failure.relation) == 0) traits.insert(failure.relation);
  }
  diagnosis.shape.assign(traits.begin(), traits.end());
  diagnosis.title = title_of(what, down_to(Level::expression, traits));
  return diagnosis;
}

}  // namespace emifuzz::oracles::sql
