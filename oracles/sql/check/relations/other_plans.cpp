#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/transform/twin.h"
#include "oracles/sql/check/relations/lists.h"
#include "oracles/sql/check/settings.h"

namespace emifuzz::oracles::sql {
namespace {

bool reads_a_table(const Subject& subject, const Node& site) {
  return is_whole_query(subject, site) &&
         std::ranges::any_of(subject.analysis.footprint().reads, [](const m::Table* table) {
           return table->ordinary() || table->form == m::Table::Form::read_only;
         });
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
    if (std::ranges::count(experiment.undo, each.reset) == 0) experiment.undo.push_back(each.reset);
  }
  return experiment.preparation.empty() ? std::nullopt : Derived(std::move(experiment));
}

Derived planner_settings(const Subject& subject, const Node& /*site*/, const Step& step) {
  const m::Switch& setting = subject.language().scan_settings.at(step.variant);
  return subject.equals(subject.sql, {setting.set}, {setting.reset});
}

Derived twin(const Subject& subject, const Node& /*site*/, const Step& /*step*/) {
  return subject.equals(subject.on_twin(), twin_of(subject, m::TwinForm::plain,
                                                   subject.analysis.footprint().reads_hidden_rowid));
}

Derived other_storage(const Subject& subject, const Node& /*site*/, const Step& step) {
  const std::vector<std::string_view>& engines = subject.language().storage_engines;
  const std::string_view storage = engines[step.variant % engines.size()];
  const auto derive = [&] {
    return m::twin_statements(subject.catalog, subject.analysis.footprint(), m::TwinForm::indexed, false,
                              storage);
  };
  return subject.equals(subject.on_twin(), m::copies_every_table(subject.catalog)
                                               ? subject.remembered(storage, derive)
                                               : derive());
}

/// Draws some hints, and last the place of the item of FROM that they name.
std::vector<Node> some_hints(const Subject& subject, const Node& /*site*/, m::Generator& generator) {
  std::vector<Node> arguments;
  for (int count = generator.random().between(1, 3); count > 0; --count)
    arguments.push_back(m::string_literal(generator.random().pick(subject.language().hints)));
  arguments.push_back(m::integer(generator.random().between(0, 2)));
  return arguments;
}

/// Returns the hints of a step, as a core with these items of FROM takes them.
Node hints_for(const Subject& subject, const std::vector<const m::Source*>& sources, const Step& step) {
  const std::size_t place =
      step.arguments.back().text.size() == 1 ? static_cast<std::size_t>(step.arguments.back().text[0]) : 0;
  const std::string item = subject.quoted(sources[place % sources.size()]->name);
  std::string comment;
  Node words = m::make(Kind::words);
  for (const std::string_view hint :
       std::set(subject.language().hints.begin(), subject.language().hints.end())) {
    if (std::ranges::count(step.arguments, m::string_literal(hint)) == 0) continue;
    if (!hint.ends_with(')')) {
      words.kids.push_back(m::make(Kind::keyword, hint));
    } else if (!m::mentions(item, "*/")) {
      comment += " " + fmt::format(fmt::runtime(hint), item);
    }
  }
  if (!comment.empty())
    words.kids.insert(words.kids.begin(), m::make(Kind::keyword, "/*+" + comment + " */"));
  return words;
}

/// At the whole query, every SELECT gets the hints.
Derived hinted(const Subject& subject, const Node& site, const Step& step) {
  if (step.arguments.empty()) return std::nullopt;
  Node changed = site;
  for (Node* core : m::nodes_where(changed, [&](const Node& node) {
                      return node.is(Kind::core) && (is_whole_query(subject, site) || &node == &changed);
                    }) | std::views::reverse) {
    const m::Scope* scope = subject.at(*core).scope;
    if (scope != nullptr && !scope->sources.empty() && core->label != m::kUnwritten)
      core->set(slot::Extra::hints, hints_for(subject, scope->sources, step));
  }
  return changed == site ? std::nullopt : subject.equals_with(site, changed);
}

Derived default_plan(const Subject& subject, const Node& /*site*/, const Step& /*step*/) {
  const std::vector<std::string>& settings = subject.catalog.settings();
  const auto is_set = [&](std::string_view command) {
    const m::Token name = m::tokens_of(command, subject.catalog.syntax()).at(1);
    return std::ranges::any_of(settings, [&](const std::string& setting) {
      return std::ranges::any_of(m::tokens_of(setting, subject.catalog.syntax()),
                                 [&](const m::Token& word) { return word.is(name.text); });
    });
  };
  std::set<std::string> resets;
  for (const m::Switch& each : subject.dialect.switches())
    if (is_set(each.set)) resets.insert(each.reset);
  if (std::ranges::any_of(subject.language().optimizer_off, is_set))
    resets.insert(subject.language().optimizer_on.begin(), subject.language().optimizer_on.end());
  return resets.empty() ? std::nullopt
                        : Derived(subject.equals(subject.sql, {resets.begin(), resets.end()}, settings));
}

Derived drop_indexes(const Subject& subject, const Node& /*site*/, const Step& /*step*/) {
  std::vector<std::string> drops;
  for (const Node& index : subject.catalog.indexes())
    if (std::ranges::count(subject.analysis.footprint().reads,
                           subject.catalog.find(index[slot::kIndexedTable])) != 0)
      drops.push_back(subject.spell(m::labelled(m::make(Kind::command, "DROP INDEX", m::table(index.text)),
                                                index[slot::kIndexedTable].text)));
  return drops.empty() ? std::nullopt
                       : Derived(subject.equals(subject.without_index_hints(), std::move(drops)));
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
           return node.is(Kind::select) || node.is(Kind::parameter) || node.is(Kind::opaque) ||
                  m::is_aggregate_call(node) || m::is_window_call(node) ||
                  (node.is(Kind::column) && node.text == "rowid");
         });
}

/// Draws the terms of an index, and last its condition, from what the query itself does with the table.
/// Of an opaque query it draws columns, each under the name of its table.
std::vector<Node> index_from_query(const Subject& subject, const Node& site, m::Generator& generator) {
  if (site.is(Kind::opaque_query)) {
    const m::Table& table = *generator.random().pick(subject.analysis.footprint().reads);
    if (!table.ordinary()) return {};
    return {m::column(table.name, generator.random().pick(table.columns).name),
            m::column(table.name, generator.random().pick(table.columns).name)};
  }
  const m::Source* source = subject.at(site).binding.source;
  const std::vector<const Node*> uses =
      m::nodes_where(*subject.analysis.enclosing(site, Kind::select), [&](const Node& node) {
        return (node.is(Kind::column) ||
                (node.is_expression() && subject.dialect.has(m::OptionalSyntax::expression_indexes))) &&
               is_indexable(node) && reads_only(subject, node, source);
      });
  std::vector<Node> parts;
  for (int count = uses.empty() ? 0 : generator.random().between(2, 4); count > 0; --count)
    parts.push_back(*generator.random().pick(uses));
  const auto is_no_condition = [&](const Node& part) {
    return subject.at(part).type.sort != m::Sort::boolean;
  };
  if (subject.has_sorts() && subject.dialect.has(m::OptionalSyntax::partial_indexes) && !parts.empty() &&
      is_no_condition(parts.back()))
    parts.back() = m::binary(parts.back(), "IS NOT", m::null_literal());
  return parts;
}

Derived add_index(const Subject& subject, const Node& site, const Step& step) {
  std::vector<Node> terms = step.arguments;
  if (terms.empty()) return std::nullopt;
  const bool has_table = site.is(Kind::table);
  Node index =
      m::make(Kind::create_index, "added", m::table(has_table ? site.text : terms[0].label), m::list_of());
  if (has_table && step.variant >= 2 && terms.size() > 1 &&
      subject.dialect.has(m::OptionalSyntax::partial_indexes)) {
    index[slot::kIndexWhere] = m::qualified(terms.back(), "");
    terms.pop_back();
  }
  std::vector<Node>& orderings = index[slot::kIndexTerms].kids;
  for (const Node& term : terms) {
    Node ordering = m::make(Kind::ordering, step.variant % 2 == 1 ? "DESC" : "", m::qualified(term, ""));
    if (subject.language().generation.indexes_any_term || std::ranges::count(orderings, ordering) == 0)
      orderings.push_back(std::move(ordering));
  }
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
       .shares_preparation = true,
       .understanding = Understanding::text},
      {.info = {"planner-settings", kReplace, "automatic indexes and the direction of scans change no result",
                "none"},
       .weight = 4,
       .variants = 2,
       .applies = is_whole_query,
       .derive = planner_settings,
       .shares_preparation = true,
       .understanding = Understanding::text,
       .needs = {Capability::scan_settings}},
      {.info = {"forced-plan", kReplace,
                "settings that forbid a kind of plan, or change its cost, change no result", "none"},
       .weight = 20,
       .applies = is_whole_query,
       .invent = some_switches,
       .derive = forced_plan,
       .understanding = Understanding::text,
       .needs = {Capability::planner_switches}},
      {.info = {"default-plan", kReplace,
                "taking back the script's own settings of the planner changes no result",
                "the script has changed one"},
       .weight = 8,
       .applies =
           [](const Subject& subject, const Node& site) {
             return is_whole_query(subject, site) && !subject.catalog.settings().empty();
           },
       .derive = default_plan,
       .understanding = Understanding::text,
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
       .applies = can_have_twin,
       .derive = twin,
       .shares_preparation = true,
       .understanding = Understanding::text},
      {.info = {"storage-engine", kReplace,
                "a twin with the same keys and indexes in another storage engine gives the same results",
                "none"},
       .weight = 6,
       .variants = 4,
       .applies = can_have_twin,
       .derive = other_storage,
       .shares_preparation = true,
       .understanding = Understanding::text,
       .needs = {Capability::storage_engines}},
      {.info = {"hints", kReplace,
                "hints that force or forbid an order of joins, a strategy or an index change no result",
                "none"},
       .weight = 30,
       .applies =
           [](const Subject& subject, const Node& site) {
             return is_whole_query(subject, site) || is_analysed<Kind::core>(subject, site);
           },
       .invent = some_hints,
       .derive = hinted,
       .understanding = Understanding::text,
       .needs = {Capability::hints}},
      {.info = {"add-index", kReplace,
                "an index on what the query reads, partial or on expressions, changes no result", "none"},
       .weight = 4,
       .variants = 4,
       .applies =
           [](const Subject& subject, const Node& site) {
             return is_ordinary_table(subject, site) ||
                    (site.is(Kind::opaque_query) && !subject.analysis.footprint().reads.empty());
           },
       .invent = index_from_query,
       .derive = add_index,
       .understanding = Understanding::text},
      {.info = {"drop-index", kReplace,
                "dropping the indexes of the tables that the query reads changes no result", "none"},
       .weight = 1,
       .applies = reads_a_table,
       .derive = drop_indexes,
       .understanding = Understanding::text},
      {.info = {"statistics", kReplace,
                "whatever the planner has learned (no, true or false statistics) changes no result", "none"},
       .weight = 8,
       .variants = 6,
       .applies = reads_a_table,
       .derive = statistics,
       .shares_preparation = true,
       .understanding = Understanding::text},
  };
}

}  // namespace emifuzz::oracles::sql
