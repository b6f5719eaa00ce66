#include <algorithm>

#include <fmt/format.h>

#include "oracles/sql/check/relations/lists.h"

namespace emifuzz::oracles::sql {
namespace {

Derived altered_and_back(const Subject& subject, const Node& site, const Step& step) {
  const m::Table& table = *ordinary_table_at(subject, site);
  const std::string spare = "renamed";
  if (!subject.is_free(spare)) return std::nullopt;
  const std::string name = subject.quoted(table.name);
  const auto altered = [&](const std::string& there, const std::string& back, std::string_view meanwhile) {
    return subject.equals(subject.sql, {fmt::format("ALTER TABLE {} {}", name, there),
                                        fmt::format("ALTER TABLE {} {}", meanwhile, back)});
  };
  if (step.variant == 0) return altered("RENAME TO " + spare, "RENAME TO " + name, spare);
  if (step.variant == 1)
    return altered("ADD COLUMN " + spare + " INT DEFAULT 1", "DROP COLUMN " + spare, name);
  const std::string column = subject.quoted(table.visible().front()->name);
  // The engine refuses SET NOT NULL if the column holds a NULL.
  if (step.variant == 3 && subject.dialect.has(m::OptionalSyntax::alter_not_null))
    return altered("ALTER " + column + " SET NOT NULL", "ALTER " + column + " DROP NOT NULL", name);
  // A column that USING names, or a view hands on, is known by its name beyond its own table.
  if (!std::ranges::all_of(subject.catalog.tables(), &m::Table::ordinary)) return std::nullopt;
  return altered("RENAME COLUMN " + column + " TO " + spare, "RENAME COLUMN " + spare + " TO " + column,
                 name);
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
  return {predicate_at(subject, site, generator, 0), m::column("", column.name),
          generator.changes().value_for(table, column)};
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
  const Node assignment = m::assignment(step.arguments[1].text, step.arguments[2]);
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
       .derive = altered_and_back,
       .needs = {Capability::alter_table}},
      {.info = {"keys-kept", kValidity,
                "a change to a parent table that succeeds leaves no child without its parent",
                "foreign keys are on, hold before it, and are not deferred"},
       .weight = 12,
       .variants = 3,
       .applies = is_parent,
       .invent = change_to_parent,
       .derive = keys_kept,
       .needs = {Capability::foreign_key_check}},
  };
}

}  // namespace emifuzz::oracles::sql
