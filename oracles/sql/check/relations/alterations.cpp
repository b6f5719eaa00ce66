#include <algorithm>

#include <fmt/core.h>

#include "oracles/sql/check/relations/families.h"

namespace emifuzz::oracles::sql {
namespace {

constexpr std::string_view kSpareName = "renamed";

Derived altered_and_back(const Subject& subject, const Node& site, const Step& step) {
  const m::Table& table = *ordinary_table_at(subject, site);
  if (!subject.is_free(kSpareName)) return std::nullopt;
  const auto altered = [&](std::string_view there, std::string_view back) {
    const std::string head = "ALTER TABLE " + subject.quoted(table.name);
    return subject.equals(subject.sql, {fmt::format("{} {}", head, there), fmt::format("{} {}", head, back)});
  };
  if (step.variant == 0)
    return subject.equals(
        subject.sql, {fmt::format("ALTER TABLE {} RENAME TO {}", subject.quoted(table.name), kSpareName),
                      fmt::format("ALTER TABLE {} RENAME TO {}", kSpareName, subject.quoted(table.name))});
  if (step.variant == 1)
    return altered(fmt::format("ADD COLUMN {} INT DEFAULT 1", kSpareName),
                   fmt::format("DROP COLUMN {}", kSpareName));
  const std::string column = subject.quoted(table.visible().front()->name);
  // The engine refuses SET NOT NULL if the column holds a NULL.
  if (step.variant == 3 && subject.dialect.has(m::Feature::alter_not_null))
    return altered(fmt::format("ALTER {} SET NOT NULL", column),
                   fmt::format("ALTER {} DROP NOT NULL", column));
  // A column that USING names, or a view hands on, is known by its name beyond its own table.
  if (!std::ranges::all_of(subject.catalog.tables(), &m::Table::ordinary)) return std::nullopt;
  return altered(fmt::format("RENAME COLUMN {} TO {}", column, kSpareName),
                 fmt::format("RENAME COLUMN {} TO {}", kSpareName, column));
}

bool is_parent(const Subject& subject, const Node& site) {
  const auto is_key_to_it = [&](const Node& node) {
    return node.is(Kind::references) && m::same_name(node[1].text, site.text);
  };
  return subject.catalog.has_side_effects() && is_ordinary_table(subject, site) &&
         std::ranges::any_of(subject.catalog.tables(), [&](const m::Table& child) {
           return m::any_node(child.definition, is_key_to_it);
         });
}

std::vector<Node> change_to_parent(const Subject& subject, const Node& site, m::Generator& generator) {
  const m::Table& table = *ordinary_table_at(subject, site);
  const std::vector<const m::Column*> columns = table.writable();
  const m::Column& column = *generator.random().pick(columns);
  return {
      generator.predicates().predicate(m::Visible::of(*subject.at(site).binding.source, subject.catalog), 0),
      m::column("", column.name), generator.changes().value_for(table, column)};
}

Derived keys_kept(const Subject& subject, const Node& site, const Step& step) {
  const std::string check = "PRAGMA foreign_key_check";
  const Rows on = {{std::int64_t{1}}};
  const auto defers = [](const m::Table& table) {
    return m::any_node(table.definition,
                       [](const Node& node) { return m::mentions(node.label, "DEFERRED"); });
  };
  if (step.arguments.size() != 3 || !step.arguments[1].is(Kind::column) ||
      std::ranges::any_of(subject.catalog.tables(), defers) || subject.ask("PRAGMA foreign_keys") != on ||
      subject.ask("PRAGMA defer_foreign_keys") == on || subject.ask(check) != Rows())
    return std::nullopt;
  const Node target = m::table(site.text, site.label);
  const Node assignment =
      m::make(Kind::assignment, "", m::make(Kind::name, step.arguments[1].text), step.arguments[2]);
  const Node change =
      step.variant == 0 ? m::make(Kind::delete_from, "", Node(), target, step.arguments[0])
                        : m::make(Kind::update, step.variant == 1 ? "UPDATE OR IGNORE" : "UPDATE OR REPLACE",
                                  Node(), target, m::list_of(assignment), Node(), step.arguments[0]);
  return Experiment{Expectation::equal, {check}, {check}, {subject.spell(change)}};
}

}  // namespace

std::vector<Relation> alterations() {
  return {
      {.info = {"alter-and-back", kSymmetry,
                "renaming a table or a column and back, or adding a column or NOT NULL and dropping it, "
                "changes nothing",
                "for a column's name, there is no view"},
       .weight = 1,
       .variants = 4,
       .applies = is_ordinary_table,
       .derive = altered_and_back},
      {.info = {"keys-kept", kValidity,
                "a change to a parent table that succeeds leaves no child without its parent",
                "foreign keys are on, hold before it, and are not deferred"},
       .weight = 12,
       .variants = 3,
       .applies = is_parent,
       .invent = change_to_parent,
       .derive = keys_kept,
       .needs = Capability::foreign_key_check},
  };
}

}  // namespace emifuzz::oracles::sql
