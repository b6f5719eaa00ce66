#include <algorithm>

#include "mutators/sql/transform/twin.h"
#include "oracles/sql/check/relations/lists.h"
#include "oracles/sql/check/settings.h"

namespace emifuzz::oracles::sql {
namespace {

bool reads_a_table(const Subject& subject, const Node& site) {
  return is_whole_query(subject, site) &&
         std::ranges::any_of(subject.analysis.footprint().reads, &m::Table::ordinary);
}

Derived optimizations_off(const Subject& subject, const Node& /*site*/, const Step& /*step*/) {
  return subject.equals(subject.sql, subject.language().optimizer_off, subject.language().optimizer_on);
}

std::vector<Node> some_switches(const Subject& subject, const Node& /*site*/, m::Generator& generator) {
  std::vector<Node> names;
  for (int count = generator.random().between(1, 4); count > 0 && !subject.dialect.switches().empty();
       --count)
    names.push_back(m::string_literal(generator.random().pick(subject.dialect.switches()).name));
  return names;
}

Derived forced_plan(const Subject& subject, const Node& /*site*/, const Step& step) {
  Experiment experiment = subject.equals(subject.sql);
  for (const m::Switch& each : subject.dialect.switches()) {
    if (std::ranges::count(step.arguments, m::string_literal(each.name)) == 0 ||
        std::ranges::count(experiment.preparation, each.set) != 0 ||
        join_lists(subject.language(), each.set, experiment.preparation))
      continue;
    experiment.preparation.push_back(each.set);
    experiment.undo.push_back(each.reset);
  }
  return experiment.preparation.empty() ? std::nullopt : Derived(std::move(experiment));
}

Derived planner_settings(const Subject& subject, const Node& /*site*/, const Step& step) {
  const m::Switch& setting = subject.language().scan_settings.at(step.variant);
  return subject.equals(subject.sql, {setting.set}, {setting.reset});
}

Derived twin(const Subject& subject, const Node& /*site*/, const Step& /*step*/) {
  const bool keeps_rowids = subject.analysis.footprint().reads_hidden_rowid;
  return subject.equals(subject.without_index_hints(),
                        subject.remembered(keeps_rowids ? "twin with rowids" : "twin", [&] {
                          return m::twin_statements(subject.catalog, m::TwinForm::plain, keeps_rowids);
                        }));
}

Derived not_indexed(const Subject& subject, const Node& site, const Step& /*step*/) {
  Node scanned = site;
  m::walk(scanned, [&](Node& node) {
    if (ordinary_table_at(subject, node) != nullptr) node[1] = m::make(Kind::keyword, "NOT INDEXED");
  });
  return scanned == site ? std::nullopt : subject.equals_with(site, scanned);
}

bool is_indexable(const Node& expression) {
  return m::contains(expression, Kind::column) && !expression.is(Kind::row) &&
         !m::any_node(expression, [](const Node& node) {
           return node.is(Kind::select) || node.is(Kind::parameter) || m::is_aggregate_call(node) ||
                  m::is_window_call(node) || (node.is(Kind::column) && node.text == "rowid");
         });
}

/// Draws the terms of an index, and last its condition, from what the query itself does with the table.
std::vector<Node> index_from_query(const Subject& subject, const Node& site, m::Generator& generator) {
  const m::Source* source = subject.at(site).binding.source;
  const std::vector<const Node*> uses =
      m::nodes_where(*subject.analysis.enclosing(site, Kind::select), [&](const Node& node) {
        return node.is_expression() && is_indexable(node) && reads_only(subject, node, source);
      });
  std::vector<Node> parts;
  for (int count = uses.empty() ? 0 : generator.random().between(2, 4); count > 0; --count)
    parts.push_back(*generator.random().pick(uses));
  const auto is_no_condition = [&](const Node& part) {
    return subject.at(part).type.sort != m::Sort::boolean;
  };
  if (subject.has_sorts() && !parts.empty() && is_no_condition(parts.back()))
    parts.back() = m::binary(parts.back(), "IS NOT", m::null_literal());
  return parts;
}

Derived add_index(const Subject& subject, const Node& site, const Step& step) {
  std::vector<Node> terms = step.arguments;
  Node index = m::make(Kind::create_index, "added", m::table(site.text), m::list_of());
  if (step.variant >= 2 && terms.size() > 1 && subject.dialect.has(m::OptionalSyntax::partial_indexes)) {
    index[slot::kIndexWhere] = m::qualified(terms.back(), "");
    terms.pop_back();
  }
  for (const Node& term : terms)
    index[slot::kIndexTerms].kids.push_back(
        m::make(Kind::ordering, step.variant % 2 == 1 ? "DESC" : "", m::qualified(term, "")));
  if (terms.empty()) return std::nullopt;
  return subject.equals(subject.sql, {subject.spell(index)});
}

Derived statistics(const Subject& subject, const Node& /*site*/, const Step& step) {
  return subject.equals(subject.sql, subject.language().statistics(subject.catalog, step.variant));
}

}  // namespace

std::vector<Relation> other_plans() {
  return {
      {.info = {"optimizations-off", kReplace, "switching the optimisations off changes no result",
                "in SQLite, the build has sqlite3_test_control"},
       .weight = 22,
       .applies = is_whole_query,
       .derive = optimizations_off,
       .shares_preparation = true},
      {.info = {"planner-settings", kReplace, "automatic indexes and the direction of scans change no result",
                "none"},
       .weight = 4,
       .variants = 2,
       .applies = is_whole_query,
       .derive = planner_settings,
       .shares_preparation = true,
       .needs = {Capability::scan_settings}},
      {.info = {"forced-plan", kReplace,
                "settings that forbid a kind of plan, or change its cost, change no result", "none"},
       .weight = 20,
       .applies = is_whole_query,
       .invent = some_switches,
       .derive = forced_plan,
       .needs = {Capability::planner_switches}},
      {.info = {"not-indexed", kReplace, "NOT INDEXED changes no result", "none"},
       .weight = 5,
       .applies = reads_a_table,
       .derive = not_indexed,
       .needs = {Capability::index_hints}},
      {.info = {"twin", kReplace,
                "a twin database without indexes, constraints or generated columns gives the same results",
                "none"},
       .weight = 16,
       .applies = reads_a_table,
       .derive = twin,
       .shares_preparation = true},
      {.info = {"add-index", kReplace,
                "an index on what the query reads, partial or on expressions, changes no result", "none"},
       .weight = 4,
       .variants = 4,
       .applies = is_ordinary_table,
       .invent = index_from_query,
       .derive = add_index},
      {.info = {"statistics", kReplace,
                "whatever the planner has learned (no, true or false statistics) changes no result", "none"},
       .weight = 8,
       .variants = 6,
       .applies = reads_a_table,
       .derive = statistics,
       .shares_preparation = true},
  };
}

}  // namespace emifuzz::oracles::sql
