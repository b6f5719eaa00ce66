#include "oracles/sql/diagnose.h"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

#include "mutators/sql/meaning/constructs.h"
#include "mutators/sql/syntax/parser.h"
#include "oracles/sql/reducer.h"
#include "targets/sqlite/optimizations.h"

namespace emifuzz::oracles::sql {
namespace {

using Traits = std::set<std::string_view>;

/// The constructs that have code of their own in a planner, and the trait that each counts as. The others
/// only carry a bug's values around, and come and go between its reduced cases.
constexpr auto kTraits =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"left-join", "outer join"},
                                                                  {"right-join", "right join"},
                                                                  {"full-join", "right join"},
                                                                  {"using", "USING"},
                                                                  {"from-subquery", "subquery in FROM"},
                                                                  {"view", "subquery in FROM"},
                                                                  {"cte", "subquery in FROM"},
                                                                  {"nested-join", "subquery in FROM"},
                                                                  {"recursive-cte", "recursive CTE"},
                                                                  {"in-subquery", "IN subquery"},
                                                                  {"exists", "EXISTS"},
                                                                  {"scalar-subquery", "scalar subquery"},
                                                                  {"row-value", "row value"},
                                                                  {"union-all", "compound"},
                                                                  {"set-operation", "compound"},
                                                                  {"distinct", "DISTINCT"},
                                                                  {"group-by", "GROUP BY"},
                                                                  {"having", "HAVING"},
                                                                  {"min-max", "aggregate"},
                                                                  {"aggregate", "aggregate"},
                                                                  {"window-function", "window"},
                                                                  {"order-by", "ORDER BY"},
                                                                  {"limit", "LIMIT"},
                                                                  {"like", "LIKE"},
                                                                  {"likelihood", "likely()"},
                                                                  {"column-collation", "collation"},
                                                                  {"collate-operator", "collation"},
                                                                  {"generated-column", "generated column"},
                                                                  {"without-rowid", "WITHOUT ROWID"},
                                                                  {"partial-index", "partial index"},
                                                                  {"expression-index", "expression index"},
                                                                  {"rtree", "R*Tree"},
                                                                  {"fts", "full-text table"},
                                                                  {"table-function", "table-valued function"},
                                                                  {"json-function", "JSON"},
                                                                  {"json-arrow", "JSON"},
                                                                  {"trigger", "trigger"},
                                                                  {"upsert", "UPSERT"},
                                                                  {"add-column", "ADD COLUMN"},
                                                                  {"is-true", "IS TRUE"},
                                                                  {"between", "BETWEEN"},
                                                                  {"in-list", "IN list"},
                                                                  {"or", "OR"},
                                                                  {"rowid", "rowid"},
                                                                  {"large-number", "large number"},
                                                                  {"descending-index", "descending index"},
                                                                  {"update", "UPDATE"}});

void add_traits(const Node& statement, Traits& traits) {
  // Statistics only choose among plans that exist anyway.
  if (statement.is(Kind::update) && statement[slot::kTarget].text.starts_with("sqlite_")) return;
  for (const std::string_view construct : m::constructs_in(statement)) {
    const auto* found = std::find_if(kTraits.begin(), kTraits.end(),
                                     [&](const auto& entry) { return entry.first == construct; });
    if (found != kTraits.end()) traits.insert(found->second);
  }
}

template <typename Strings>
std::string joined(const Strings& strings, std::string_view separator) {
  std::string all;
  for (const auto& string : strings) all.append(all.empty() ? "" : separator).append(string);
  return all;
}

bool holds_with(Script script, std::string command, Database& database) {
  std::vector<std::string>& first = script.sections.front().commands;
  first.insert(first.begin(), std::move(command));
  return run_script(script, database).outcome == Outcome::holds;
}

/// The highest bit whose optimisation the failure needs. A later optimisation tends to be the more specific,
/// and to rest on earlier ones such as the flattener.
std::optional<unsigned> blamed_bit(const Script& script, Database& database) {
  const auto holds_without = [&](unsigned mask) {
    return holds_with(script, fmt::format("{}{:#x}", targets::sql::command::kOptimizations, mask), database);
  };
  unsigned low = 0;
  unsigned high = targets::sqlite::kOptimizationBits;
  if (!holds_without(~0U)) return std::nullopt;
  while (high - low > 1) {
    const unsigned middle = (low + high) / 2;
    (holds_without(~0U << middle) ? low : high) = middle;
  }
  return low;
}

std::string blamed_index(const Script& script, Database& database) {
  for (std::size_t section = 0; section < script.sections.size(); ++section) {
    const std::vector<std::string>& commands = script.sections[section].commands;
    for (std::size_t place = 0; place < commands.size(); ++place) {
      const Node statement = m::parse_statement(commands[place]).tree;
      if (!statement.is(Kind::create_index)) continue;
      Script without = script;
      std::erase(without.sections[section].commands, commands[place]);
      if (!run_script(without, database).failed()) return "index " + statement.text;
    }
  }
  if (holds_with(script, "PRAGMA automatic_index = OFF", database)) return "automatic index";
  return script.relation == "not-indexed" ? "the index of a key" : "";
}

bool fails_integrity_check(const Script& script, Database& database) {
  const Script check = script_of(integrity_experiment(), "", script.first_set_up());
  return run_script(check, database).failed();
}

}  // namespace

std::string cheap_signature(const Ruling& ruling, const Node& query, Database& database) {
  Traits traits;
  add_traits(query, traits);
  const m::Analysis analysis(query, database.catalog());
  for (const m::Table* read : analysis.footprint().reads) add_traits(read->definition, traits);
  const std::optional<unsigned> bit = blamed_bit(ruling.script, database);
  return fmt::format("{}: {}", bit ? std::to_string(*bit) : "-", joined(traits, ", "));
}

Diagnosis diagnose(const Failure& failure, Database& database, int version) {
  const std::optional<Script> script = parse_script(m::split(failure.repro));
  Diagnosis diagnosis;
  if (!script) return diagnosis;
  if (failure.kind == FailureKind::crash || failure.kind == FailureKind::hang) {
    diagnosis.shape = {failure.actual};
    diagnosis.title = failure.actual;
    return diagnosis;
  }
  const std::optional<unsigned> bit = blamed_bit(*script, database);
  diagnosis.blame = bit ? targets::sqlite::optimization_name(*bit, version) : blamed_index(*script, database);

  Traits traits;
  // Once an index disagrees with its table, many queries go wrong, and theirs is not the fault.
  const bool is_corrupt = fails_integrity_check(*script, database);
  for (const Node& statement : m::parse_script(failure.source)) {
    if (!is_corrupt || !statement.is(Kind::select)) add_traits(statement, traits);
  }
  if (is_corrupt) traits.insert("failed integrity check");
  // A function in an index matters only in that it makes an expression.
  if (traits.contains("expression index")) traits.erase("JSON");
  diagnosis.title =
      fmt::format("{} with {}", failure.kind == FailureKind::wrong_result ? "Wrong result" : "Corruption",
                  traits.empty() ? "a plain query" : joined(traits, ", "));
  if (!is_canonical(failure.relation) && !is_corrupt) traits.insert(failure.relation);
  diagnosis.shape.assign(traits.begin(), traits.end());
  return diagnosis;
}

}  // namespace emifuzz::oracles::sql
