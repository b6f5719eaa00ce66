#include <algorithm>
#include <utility>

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

/// Says whether the site is the only core of a query without WITH, and a relation may change the table at the
/// left of its FROM.
bool starts_with_writable_table(const Subject& subject, const Node& site) {
  if (!subject.is_main_core(site) || subject.query[slot::kWith].present() || subject.analysis.uses_aliases())
    return false;
  const Node& from = site[slot::kFrom];
  return is_plainly_writable(subject, from.is(Kind::join) ? from[slot::kLeft] : from);
}

Derived deleted_rows(const Subject& subject, const Node& site, const Step& /*step*/) {
  Node from = m::without_index_hints(site[slot::kFrom]);
  Node where = site[slot::kWhere];
  if (from.is(Kind::join) || !subject.dialect.has(m::OptionalSyntax::returning)) return std::nullopt;
  const std::string source = subject.instead(m::core({m::make(Kind::star)}, from, where));
  // MariaDB has no RETURNING for a table with an alias. A subquery that names the table again would take its
  // columns.
  if (const std::string alias = std::exchange(from.label, ""); !alias.empty()) {
    if (m::any_node(where, [&](const Node& node) {
          return m::is_opaque(node) ||
                 (node.is(Kind::table) &&
                  (m::same_name(m::visible_name(node), from.text) || node.label == alias)) ||
                 (node.is(Kind::derived) && (node.label == alias || node.label == from.text));
        }))
      return std::nullopt;
    m::walk(where, [&](Node& node) {
      if (node.is(Kind::column) && node.label == alias) node.label = from.text;
    });
  }
  const Node change = m::make(Kind::delete_from, "", Node(), std::move(from), std::move(where),
                              m::list_of(m::make(Kind::star)));
  return Experiment{.expect = Expectation::equal,
                    .source = {source},
                    .follow_up = {subject.spell(change)},
                    .premise = Premise::source};
}

/// An engine refuses to change a row twice, so an ON that gives a row several partners may end in an error.
Derived merged(const Subject& subject, const Node& site, const Step& /*step*/) {
  const Node& join = site[slot::kFrom];
  if (!join.is(Kind::join) || !m::is_plain_join(join) || !join[slot::kOn].present() ||
      !subject.dialect.has(m::OptionalSyntax::merge))
    return std::nullopt;
  const Node& target = join[slot::kLeft];
  const Node& partner = join[slot::kRight];
  if ((!partner.is(Kind::table) && !partner.is(Kind::derived)) || m::is_lateral(partner)) return std::nullopt;
  const Node has_partner =
      m::make(Kind::exists, "", m::query(m::core({m::integer(1)}, partner, join[slot::kOn])));
  // A name without its table would mean the partner's column in the subquery.
  if (m::any_node(join[slot::kOn], [](const Node& node) {
        return m::is_opaque(node) || (node.is(Kind::column) && node.label.empty());
      }))
    return std::nullopt;
  return Experiment{
      Expectation::equal,
      {subject.instead(m::core({m::make(Kind::star)}, target, m::negation(has_partner)))},
      {subject.spell(m::select_all(target))},
      {fmt::format("MERGE INTO {} USING {} ON {} WHEN MATCHED THEN DELETE", subject.spell(target),
                   subject.spell(partner), subject.spell(join[slot::kOn]))}};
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
      {.info = {"returning", kReplace, "DELETE with RETURNING gives the rows that SELECT finds",
                "one table; no WITH, triggers or foreign keys"},
       .weight = 3,
       .applies = starts_with_writable_table,
       .derive = deleted_rows,
       .needs = {Capability::returning}},
      {.info = {"merge", kReplace,
                "MERGE that deletes the matched rows leaves those for which no partner exists",
                "a table is joined by ON; no WITH, triggers or foreign keys"},
       .weight = 4,
       .applies = starts_with_writable_table,
       .derive = merged,
       .needs = {Capability::merge}},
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
