#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mutators/sql/transform/twin.h"
#include "oracles/sql/check/relations/lists.h"

namespace emifuzz::oracles::sql {
namespace {

Derived rewrite_rows(const Subject& subject, const Node& site, const Step& step) {
  const m::Table& table = *ordinary_table_at(subject, site);
  const Node target = m::table(table.name);
  const auto taken_from = [&](std::string_view source) {
    Node assignments = m::list_of();
    for (const m::Column* column : table.writable())
      assignments.kids.push_back(m::assignment(column->name, m::column(source, column->name)));
    return assignments;
  };
  const auto by = [&](const Node& change) { return subject.equals(subject.sql, {subject.spell(change)}); };
  if (step.variant == 0 || !subject.dialect.has(Capability::rowids))
    return by(m::make(Kind::update, "UPDATE", Node(), target, taken_from(table.name)));

  // The other routes must find each row again.
  const auto rowid = std::ranges::find_if(table.columns, &m::Column::rowid);
  if (rowid == table.columns.end() || !subject.is_free("former") || !subject.is_free("excluded"))
    return std::nullopt;
  if (step.variant == 1 && subject.dialect.has(m::OptionalSyntax::update_from))
    return by(m::make(Kind::update, "UPDATE", Node(), target, taken_from("former"),
                      m::table(table.name, "former"),
                      m::binary(m::column("former", rowid->name), "=", m::column(table.name, rowid->name))));
  std::vector<const m::Column*> columns = table.writable();
  if (rowid->hidden) columns.insert(columns.begin(), &*rowid);
  Node copy = m::copy_columns(columns, target, target);
  if (step.variant == 2 && subject.dialect.has(m::OptionalSyntax::upsert_without_target)) {
    // Without a WHERE, the ON would be read as that of a join.
    copy[slot::kRows][slot::kBody][slot::kWhere] = m::integer(1);
    copy[slot::kUpserts] =
        m::make(Kind::words, "", m::make(Kind::upsert, "UPDATE", Node(), Node(), taken_from("excluded")));
    return by(copy);
  }
  copy.text = "REPLACE";
  return subject.dialect.has(Capability::conflict_clauses) ? Derived(by(copy)) : std::nullopt;
}

Derived through_trigger(const Subject& subject, const Node& site, const Step& step) {
  if (!subject.is_free("result") || !subject.is_free("door") || !subject.is_free("new")) return std::nullopt;
  const Node names = subject.as_cte("result", site)[0];
  std::vector<std::string> values;
  for (const Node& name : names.kids) values.push_back("new." + name.text);
  const bool runs_inside = step.variant == 0;
  return subject.equals(
      "SELECT * FROM result",
      {fmt::format("CREATE TEMP TABLE result({})", subject.spell(names)),
       fmt::format("CREATE TEMP VIEW door AS SELECT {} FROM result", runs_inside ? "1" : "*"),
       fmt::format("CREATE TEMP TRIGGER door INSTEAD OF INSERT ON door BEGIN INSERT INTO result {}; END",
                   runs_inside ? subject.sql : fmt::format("VALUES ({})", fmt::join(values, ", "))),
       "INSERT INTO door " + (runs_inside ? "VALUES (1)" : subject.sql)});
}

}  // namespace

std::vector<Relation> writes() {
  return {
      {.info = {"rewrite-rows", kReplace,
                "writing each row again with its own values, by UPDATE, UPSERT or REPLACE, changes nothing",
                "no triggers or foreign keys"},
       .weight = 2,
       .variants = 4,
       .applies = is_plainly_writable,
       .derive = rewrite_rows},
      {.info = {"through-trigger", kReplace,
                "a query gives the same rows inside a trigger, and when a trigger hands them on", "none"},
       .weight = 1,
       .variants = 2,
       .applies = is_whole_query,
       .derive = through_trigger,
       .needs = {Capability::instead_of_triggers}},
  };
}

}  // namespace emifuzz::oracles::sql
