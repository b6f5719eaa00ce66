#include "oracles/sql/check/relations/lists.h"

namespace emifuzz::oracles::sql {
namespace {

/// No release flattens a subquery with an OFFSET, or pushes a condition into one with a LIMIT.
Node fenced(Node select) {
  return with_clause(with_clause(std::move(select), slot::kLimit, m::integer(-1)), slot::kOffset,
                     m::integer(0));
}

Derived through_named_result(const Subject& subject, const Node& site, const Step& step) {
  Node cte = subject.as_cte("result", site);
  if (!subject.is_free(cte.text)) return std::nullopt;
  const Node read = m::select_all(m::table(cte.text));
  const auto temporary = [&](Node definition) {
    return subject.spell(m::labelled(std::move(definition), "TEMP"));
  };
  if (step.variant == 0)
    return subject.equals(subject.spell(read),
                          {temporary(m::make(Kind::create_view, cte.text, cte[0], site))});
  // With sorts, the table would need types.
  if (step.variant == 1 && !subject.has_sorts())
    return subject.equals(subject.spell(read),
                          {temporary(m::make(Kind::create_table, cte.text, cte[0])),
                           subject.spell(m::insert_into("INSERT", m::table(cte.text), {}, site))});
  if (step.variant > 2 && subject.dialect.has(m::OptionalSyntax::materialized_ctes))
    cte.label = "MATERIALIZED";
  return subject.equals(subject.spell(with_clause(read, slot::kWith, m::make(Kind::with, "", cte))));
}

Derived through_subquery(const Subject& subject, const Node& site, const Step& step) {
  Node all = m::select_all(site);
  return subject.equals_with(site, m::derived(step.variant == 0 ? std::move(all) : fenced(std::move(all)),
                                              subject.at(site).binding.source->name));
}

bool has_standalone_where(const Subject& subject, const Node& site) {
  return subject.is_main_core(site) && site[slot::kWhere].present() && !subject.analysis.uses_aliases();
}

Derived per_row(const Subject& subject, const Node& site, const Step& /*step*/) {
  const Node& from = site[slot::kFrom];
  const std::string source = subject.is_plain_core(site)
                                 ? subject.sql
                                 : subject.instead(m::core({m::integer(1)}, from, site[slot::kWhere]));
  Node tally = m::call("count", m::case_when(site[slot::kWhere], m::integer(1), {}));
  return Experiment{Expectation::count, {source}, {subject.instead(m::core({std::move(tally)}, from))}};
}

Derived count_rows(const Subject& subject, const Node& site, const Step& /*step*/) {
  const Node count = m::query(m::core({m::call("count", m::make(Kind::star))}, m::derived(site)));
  return Experiment{Expectation::count, {subject.sql}, {subject.spell(count)}};
}

bool filters_one_table(const Subject& subject, const Node& site) {
  return has_standalone_where(subject, site) && is_plainly_writable(subject, site[slot::kFrom]);
}

std::vector<Node> column_and_value(const Subject& subject, const Node& site, m::Generator& generator) {
  const m::Table& table = *ordinary_table_at(subject, site[slot::kFrom]);
  const std::vector<const m::Column*> columns = table.writable();
  const m::Column& column = *generator.random().pick(columns);
  // A constraint might refuse another value.
  const bool is_free = !m::contains(table.definition, Kind::key) &&
                       !m::contains(table.definition, Kind::check) && !column.not_null;
  return {m::column("", column.name),
          is_free ? generator.changes().value_for(table, column) : m::column("", column.name)};
}

Derived same_rows_changed(const Subject& subject, const Node& site, const Step& step) {
  const Node& with = subject.query[slot::kWith];
  const Node& from = site[slot::kFrom];
  const Node& where = site[slot::kWhere];
  const auto rows_where = [&](Node condition) {
    return subject.instead(m::core({m::make(Kind::star)}, from, std::move(condition)));
  };
  Node change = m::make(Kind::delete_from, "", with, from, where);
  if (step.variant == 0 || !subject.dialect.has(Capability::change_count))
    return Experiment{Expectation::equal,
                      {rows_where(m::negation(m::truth_of(where)))},
                      {rows_where({})},
                      {subject.spell(change)}};
  if (step.variant == 2) {
    if (step.arguments.size() != 2 || !step.arguments[0].is(Kind::column)) return std::nullopt;
    const Node assignments = m::list_of(m::assignment(step.arguments[0].text, step.arguments[1]));
    change = m::make(Kind::update, "UPDATE OR ABORT", with, from, assignments, Node(), where);
  }
  return Experiment{
      Expectation::count, {rows_where(where)}, {std::string(kChangedRows)}, {subject.spell(change)}};
}

}  // namespace

std::vector<Relation> other_routes() {
  return {
      {.info = {"through-view", kReplace,
                "a query gives the same rows through a view, a temporary table or a CTE", "none"},
       .weight = 3,
       .variants = 5,
       .applies = is_whole_query,
       .derive = through_named_result},
      {.info = {"through-subquery", kReplace,
                "a table, view or subquery in FROM equals SELECT * of it, flattened or not",
                "its rowid is not read"},
       .weight = 10,
       .variants = 3,
       .applies = [](const Subject& subject,
                     const Node& site) { return m::is_wrappable(site, subject.analysis); },
       .derive = through_subquery},
      {.info = {"per-row", kReplace,
                "WHERE keeps as many rows as the predicate, evaluated for each row, is true of", "no LIMIT"},
       .weight = 6,
       .applies = has_standalone_where,
       .derive = per_row},
      {.info = {"count", kReplace, "count(*) over a query is the number of its rows", "none"},
       .weight = 4,
       .applies = is_whole_query,
       .derive = count_rows},
      {.info = {"same-rows-changed", kReplace, "SELECT, UPDATE and DELETE hit the same rows",
                "one table; no triggers or foreign keys"},
       .weight = 5,
       .variants = 3,
       .applies = filters_one_table,
       .invent = column_and_value,
       .derive = same_rows_changed},
  };
}

}  // namespace emifuzz::oracles::sql
