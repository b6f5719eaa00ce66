#include "oracles/sql/diagnose/constructs.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mutators/sql/meaning/functions.h"

namespace emifuzz::oracles::sql {
namespace {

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

/// Returns the name of a construct that a trait names only by its class.
std::string keywords_of(const Node& node) {
  if (node.is(Kind::cte)) return "a CTE";
  if (node.is(Kind::create_view)) return "a view";
  if (node.is(Kind::derived)) return "subquery in FROM";
  if (m::is_window_call(node)) return node.text + "() OVER";
  if (m::is_aggregate_call(node)) return node.text + "()";
  const bool is_special_join =
      node.is(Kind::join) && node.text != "JOIN" && node.text != "," && node.text != "CROSS JOIN";
  return is_special_join || node.is(Kind::compound) ? node.text : "";
}

/// Returns the name of a function or an operator.
std::string operation_of(const Node& node) {
  if (node.is(Kind::call)) return keywords_of(node).empty() ? node.text + "()" : "";
  if (node.is(Kind::cast)) return "CAST";
  if (node.is(Kind::case_of)) return "CASE";
  if (node.is(Kind::binary, "AND") || node.is(Kind::binary, "OR")) return "";
  return node.is(Kind::binary) || node.is(Kind::unary) || node.is(Kind::postfix) ? "operator " + node.text
                                                                                 : "";
}

}  // namespace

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

Traits down_to(Level level, const Traits& traits) {
  Traits kept;
  for (const Trait& trait : kTraits) {
    if (trait.level <= level && traits.contains(trait.name)) kept.insert(trait.name);
  }
  return kept;
}

std::string title_of(std::string_view symptom, const std::vector<Node>& statements,
                     const m::Language& language) {
  constexpr std::size_t kFewWords = 3;
  constexpr std::size_t kMostWords = 6;
  constexpr auto kSpelled =
      std::to_array<std::string_view>({"outer join", "right join", "ASOF join", "SEMI or ANTI join",
                                       "compound", "aggregate", "window", "subquery in FROM"});
  std::vector<std::string> words;
  const auto add = [&](std::string word, std::size_t most) {
    if (!word.empty() && words.size() < most && std::ranges::count(words, word) == 0)
      words.push_back(std::move(word));
  };
  for (const Node& statement : statements)
    m::walk(statement, [&](const Node& node) { add(keywords_of(node), kMostWords); });
  const Traits traits = traits_of(statements, language);
  for (const Trait& trait : kTraits)
    if (traits.contains(trait.name) && std::ranges::count(kSpelled, trait.name) == 0)
      add(std::string(trait.name), kMostWords);
  if (std::ranges::count(statements, Kind::create_index, &Node::kind) != 0 &&
      std::ranges::none_of(words, [](const std::string& word) { return word.ends_with("index"); }))
    add("an index", kMostWords);
  if (statements.empty()) return std::string(symptom);
  for (const bool wants_operators : {false, true})
    m::walk(statements.back(), [&](const Node& node) {
      if (std::string word = operation_of(node); word.starts_with("operator") == wants_operators)
        add(std::move(word), wants_operators ? 2 : kFewWords);
    });
  if (words.empty()) return fmt::format("{} in a plain query", symptom);
  const std::string last = words.back();
  words.pop_back();
  return fmt::format("{} with {}{}{}", symptom, fmt::join(words, ", "), words.empty() ? "" : " and ", last);
}

}  // namespace emifuzz::oracles::sql
