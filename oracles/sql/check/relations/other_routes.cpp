#include "mutators/sql/meaning/functions.h"
#include "mutators/sql/transform/predicates.h"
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
  if (step.variant == (subject.has_sorts() ? 4 : 1))
    return subject.equals(subject.spell(read), materialised(subject, cte.text));
  if (step.variant > 2 && subject.dialect.has(m::OptionalSyntax::materialized_ctes))
    cte.label = "MATERIALIZED";
  return subject.equals(subject.spell(with_clause(read, slot::kWith, m::make(Kind::with, "", cte))));
}

Derived through_subquery(const Subject& subject, const Node& site, const Step& step) {
  Node all = m::select_all(site);
  return subject.equals_with(site, m::derived(step.variant == 0 ? std::move(all) : fenced(std::move(all)),
                                              subject.at(site).binding.source->name));
}

Derived second_execution(const Subject& subject, const Node& site, const Step& /*step*/) {
  if (m::contains(site, Kind::parameter)) return std::nullopt;
  m::BoundQuery prepared = subject.language().prepare(subject.sql);
  prepared.preparation.push_back(prepared.query);
  return subject.equals(prepared.query, std::move(prepared.preparation), std::move(prepared.undo));
}

bool has_standalone_where(const Subject& subject, const Node& site) {
  return subject.is_main_core(site) && site[slot::kWhere].present() && !subject.analysis.uses_aliases();
}

Derived per_row(const Subject& subject, const Node& site, const Step& /*step*/) {
  const Node& from = site[slot::kFrom];
  const std::string source = subject.is_plain_core(site) && !m::may_return_rows(site[slot::kResults]) &&
                                     !m::may_return_rows(subject.query[slot::kOrderBy])
                                 ? subject.sql
                                 : subject.instead(m::core({m::integer(1)}, from, site[slot::kWhere]));
  Node tally = m::call("count", m::case_when(site[slot::kWhere], m::integer(1), {}));
  return Experiment{Expectation::count, {source}, {subject.instead(m::core({std::move(tally)}, from))}};
}

Derived count_rows(const Subject& subject, const Node& site, const Step& /*step*/) {
  const bool names_columns = subject.dialect.has(Capability::unique_column_names);
  if (names_columns && !subject.is_free("result")) return std::nullopt;
  Node count = m::query(m::core({m::call("count", m::make(Kind::star))},
                                names_columns ? m::table("result") : m::derived(site)));
  if (names_columns) count[slot::kWith] = m::make(Kind::with, "", subject.as_cte("result", site));
  // To count the one row of an aggregate would check none of its values.
  const Node& body = site[slot::kBody];
  const bool has_one_row =
      body.is(Kind::core) &&
      (!body[slot::kFrom].present() || (subject.at(body).aggregates && !body[slot::kGroupBy].present()));
  return Experiment{.expect = Expectation::count,
                    .source = {subject.sql},
                    .follow_up = {subject.spell(count)},
                    .premise = has_one_row ? Premise::both_sides : Premise::count_of_source};
}

/// Draws a test of one result column against a value that it has.
std::vector<Node> test_of_result(const Subject& subject, const Node& /*site*/, m::Generator& generator) {
  constexpr std::size_t kLongestValue = 200;
  mutators::Random& random = generator.random();
  const std::optional<Rows> rows = subject.ask(subject.sql);
  if (!rows || rows->empty() || rows->front().empty()) return {};
  const std::size_t place = random.below(rows->front().size());
  const Node tested = m::column("", "c" + std::to_string(place));
  const Value& value = random.pick(*rows)[place];
  std::string spelling = literal_of(value);
  // With sorts, a string takes the type of the column.
  if (subject.has_sorts() && !std::holds_alternative<std::string>(value))
    spelling = m::string_literal(spelling).text;
  if (value == Value() || spelling.size() > kLongestValue || spelling.starts_with("CAST"))
    return {m::is_null(tested)};
  return {m::binary(tested, random.one_of({"=", "=", "<", "<=", ">", "<>"}), m::literal(spelling))};
}

Derived filtered_result(const Subject& subject, const Node& site, const Step& step) {
  const Node cte = subject.as_cte("result", site);
  if (step.arguments.size() != 1 || !subject.is_free(cte.text)) return std::nullopt;
  Experiment experiment{Expectation::equal, {subject.sql}};
  for (Node& part : m::three_ways(step.arguments[0]))
    experiment.follow_up.push_back(
        subject.spell(m::make(Kind::select, "", m::make(Kind::with, "", cte),
                              m::core({m::make(Kind::star)}, m::table(cte.text), std::move(part)))));
  return experiment;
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
       .derive = through_named_result,
       .understanding = Understanding::text},
      {.info = {"filter-result", kDivide,
                "the rows of a result on which a test is true, false and NULL make up the whole", "none"},
       .weight = 3,
       .applies = is_whole_query,
       .invent = test_of_result,
       .derive = filtered_result,
       .understanding = Understanding::text},
      {.info = {"prepared", kReplace,
                "EXECUTE gives the rows of the prepared query with the arguments written in",
                "the script has the EXECUTE; on DuckDB, its arguments are literals"},
       .weight = 20,
       .applies = [](const Subject& subject,
                     const Node& site) { return is_whole_query(subject, site) && subject.is_executed(); },
       .derive = [](const Subject& subject, const Node&, const Step&) -> Derived {
         return Experiment{Expectation::equal, {std::string(subject.written)}, {subject.sql}};
       },
       .understanding = Understanding::text,
       .needs = {Capability::prepared_statements}},
      {.info = {"second-execution", kReplace,
                "a prepared query gives the same rows when it runs for the second time", "none"},
       .weight = 5,
       .applies = is_whole_query,
       .derive = second_execution,
       .understanding = Understanding::text,
       .needs = {Capability::prepared_queries}},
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
       .derive = count_rows,
       .understanding = Understanding::text},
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
