#include "oracles/sql/check/relation.h"

#include <algorithm>
#include <array>
#include <sstream>

#include <fmt/format.h>

#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/parser.h"
#include "mutators/sql/syntax/printer.h"
#include "mutators/sql/transform/restructure.h"
#include "mutators/sql/transform/twin.h"
#include "oracles/sql/check/relations/lists.h"

namespace emifuzz::oracles::sql {

const std::vector<Relation>& relations() {
  static const std::vector<Relation> kTable = [] {
    std::vector<Relation> all;
    for (const auto list : {partitions, divisions, inclusions, irrelevant_data, permutations, symmetries,
                            linear_maps, replacements, definitions, open_results, other_routes, other_plans,
                            alterations, writes, opt_ins, validity}) {
      for (const Relation& relation : list()) all.push_back(relation);
    }
    return all;
  }();
  return kTable;
}

const Relation* relation_named(std::string_view name) {
  for (const Relation& relation : relations())
    if (relation.info.name == name) return &relation;
  return nullptr;
}

std::optional<Experiment> derive(const Subject& subject, const Step& step) {
  const Relation* relation = relation_named(step.relation);
  const std::vector<m::Site>& sites = subject.analysis.sites();
  if (relation == nullptr || step.variant >= relation->variants || step.site < 1 ||
      std::cmp_greater(step.site, sites.size()))
    return std::nullopt;
  const Node& site = *sites[static_cast<std::size_t>(step.site) - 1].node;
  if (!relation->suits(subject) || !relation->applies(subject, site)) return std::nullopt;
  return relation->derive(subject, site, step);
}

std::string to_text(const Step& step) {
  std::string text = fmt::format("{} at {} variant {}", step.relation, step.site, step.variant);
  if (!step.arguments.empty()) text += " with " + m::print(m::list(step.arguments), m::kNotation);
  return text;
}

std::optional<Step> parse_step(std::string_view text) {
  const std::size_t with = text.find(" with ");
  std::istringstream words{std::string(text.substr(0, with))};
  Step step;
  std::string at;
  std::string variant;
  if (!(words >> step.relation >> at >> step.site >> variant >> step.variant)) return std::nullopt;
  if (with == std::string_view::npos) return step;
  const std::string arguments = fmt::format("arguments({})", text.substr(with + 6));
  std::optional<Node> call = m::parse_expression(arguments, m::kNotation);
  if (!call) {
    // Only the tree of an engine with such a syntax is printed with its constructs.
    static constexpr auto kKeywords = std::to_array<std::string_view>({"ANTI", "ASOF", "QUALIFY", "SEMI"});
    m::Syntax wider = m::kNotation;
    wider.keywords = kKeywords;
    wider.is_open_ended = wider.has_date_literals = true;
    call = m::parse_expression(arguments, wider);
  }
  if (!call || !call->is(Kind::call)) return std::nullopt;
  step.arguments = (*call)[slot::kArguments].kids;
  return step;
}

std::vector<std::string> Subject::remembered(std::string_view key,
                                             const std::function<std::vector<std::string>()>& derive) const {
  if (memory == nullptr) return derive();
  const auto [entry, is_new] = memory->try_emplace(key);
  if (is_new) entry->second = derive();
  return entry->second;
}

Experiment with_text(Experiment experiment, std::string_view text, std::string_view other) {
  for (std::vector<std::string>* side : {&experiment.source, &experiment.follow_up})
    std::ranges::replace(*side, text, other);
  return experiment;
}

Experiment Relation::as_written(const Subject& subject, Experiment experiment) const {
  // An EXECUTE may keep the plan that it had under other settings. Between the user's words and the
  // printer's, a mismatch may be our own fault.
  if (understanding != Understanding::text || subject.written.empty() || subject.is_executed() ||
      experiment.source != experiment.follow_up)
    return experiment;
  return with_text(std::move(experiment), subject.sql, subject.written);
}

bool Subject::is_executed() const { return m::Lexer(written, catalog.syntax()).next().is("EXECUTE"); }

std::size_t Subject::width() const {
  if (at(query).has_exact_outputs) return at(query).outputs.size();
  const std::optional<Rows> rows = ask(sql);
  return rows && !rows->empty() ? rows->front().size() : 1;
}

bool Subject::is_main_core(const Node& site) const {
  return &site == &query[slot::kBody] && site.is(Kind::core) && site[slot::kFrom].present() &&
         !query[slot::kLimit].present();
}

bool Subject::is_plain_core(const Node& site) const {
  return is_main_core(site) && site.text.empty() && !at(site).aggregates && !at(site).windows;
}

bool Subject::is_free(std::string_view name) const {
  const auto has_column = [&](const m::Table& table) {
    return m::find_column(table.columns, name) != nullptr;
  };
  return catalog.find(name) == nullptr && std::ranges::none_of(catalog.tables(), has_column) &&
         !m::any_node(query, [&](const Node& node) {
           return m::same_name(node.text, name) || m::same_name(node.label, name);
         });
}

std::string Subject::spell(const Node& statement) const { return m::spell(statement, catalog.syntax()); }

std::string Subject::quoted(std::string_view name) const { return m::quote_name(name, catalog.syntax()); }

std::string Subject::with(const Node& site, const Node& replacement) const {
  return m::spell(query, *at(site).node, replacement, catalog.syntax());
}

std::string Subject::without_index_hints() const {
  return m::mentions(sql, " INDEX") ? spell(m::without_index_hints(query)) : sql;
}

std::string Subject::on_twin() const {
  return language().temp_schema.empty() ? spell(m::on_twin(query, catalog)) : without_index_hints();
}

std::string Subject::instead(Node body) const {
  return spell(m::make(Kind::select, "", query[slot::kWith], std::move(body)));
}

Experiment Subject::equals(std::string follow_up, std::vector<std::string> preparation,
                           std::vector<std::string> undo) const {
  return {Expectation::equal, {sql}, {std::move(follow_up)}, std::move(preparation), std::move(undo)};
}

std::optional<Experiment> Subject::equals_with(const Node& site,
                                               const std::optional<Node>& replacement) const {
  if (!replacement) return std::nullopt;
  return equals(with(site, *replacement));
}

Node Subject::as_cte(std::string_view name, Node body) const {
  Node names = m::list_of();
  for (const std::size_t count = width(); names.kids.size() < count;)
    names.kids.push_back(m::make(Kind::name, fmt::format("c{}", names.kids.size())));
  return m::make(Kind::cte, name, std::move(names), std::move(body));
}

}  // namespace emifuzz::oracles::sql
