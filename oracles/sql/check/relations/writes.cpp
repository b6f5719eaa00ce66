#include <algorithm>

#include <fmt/format.h>

#include "oracles/sql/check/relations/lists.h"

namespace emifuzz::oracles::sql {
namespace {

Derived rewrite_rows(const Subject& subject, const Node& site, const Step& step) {
  const m::Table& table = *ordinary_table_at(subject, site);
  const std::string name = subject.quoted(table.name);
  std::vector<std::string> columns;
  for (const m::Column* column : table.writable()) columns.push_back(subject.quoted(column->name));
  const auto taken_from = [&](std::string_view source) {
    std::vector<std::string> assignments;
    for (const std::string& column : columns)
      assignments.push_back(fmt::format("{0} = {1}.{0}", column, source));
    return fmt::to_string(fmt::join(assignments, ", "));
  };
  if (step.variant == 0 || !subject.dialect.has(Capability::rowids))
    return subject.equals(subject.sql, {fmt::format("UPDATE {} SET {}", name, taken_from(name))});

  // The other routes must find each row again.
  const auto rowid = std::ranges::find_if(table.columns, &m::Column::rowid);
  if (rowid == table.columns.end() || !subject.is_free("former") || !subject.is_free("excluded"))
    return std::nullopt;
  const std::string key = subject.quoted(rowid->name);
  if (step.variant == 1 && subject.dialect.has(m::OptionalSyntax::update_from))
    return subject.equals(
        subject.sql, {fmt::format("UPDATE {0} SET {1} FROM {0} AS former WHERE former.{2} = {0}.{2}", name,
                                  taken_from("former"), key)});
  const std::string copy = fmt::format("INTO {0}({1}{2}) SELECT {1}{2} FROM {0}", name,
                                       rowid->hidden ? key + ", " : "", fmt::join(columns, ", "));
  // An UPSERT without a target came with RETURNING.
  if (step.variant == 2 && subject.dialect.has(m::OptionalSyntax::returning))
    return subject.equals(subject.sql, {fmt::format("INSERT {} WHERE 1 ON CONFLICT DO UPDATE SET {}", copy,
                                                    taken_from("excluded"))});
  return subject.equals(subject.sql, {"REPLACE " + copy});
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
       .needs = Capability::instead_of_triggers},
  };
}

}  // namespace emifuzz::oracles::sql
