#include "mutators/config/model.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "mutators/config/reading.h"

namespace emifuzz::mutators::config {
namespace {

std::vector<Parameter> parameters_in(const toml::table& table) {
  if (table.size() > Model::kMaxParameters)
    refuse(table, fmt::format("more than {} parameters", Model::kMaxParameters));
  std::vector<Parameter> parameters;
  for (const auto& [key, node] : table) {
    Parameter parameter{std::string(key.str()), strings_at(node), static_cast<int>(key.source().begin.line)};
    if (parameter.values.size() > Model::kMaxValues)
      refuse(node, fmt::format("more than {} values", Model::kMaxValues));
    for (const std::string& value : parameter.values)
      if (std::ranges::count(parameter.values, value) > 1)
        refuse(node, fmt::format("'{}' is listed twice", value));
    parameters.push_back(std::move(parameter));
  }
  // Later flags override earlier ones, so the order of the file counts.
  std::ranges::sort(parameters, {},
                    [](const Parameter& parameter) { return std::tie(parameter.line, parameter.name); });
  return parameters;
}

Relation relation_in(const Model& model, const toml::table& table) {
  require_known_keys(table, {"name", "changes", "source", "follow-up"});
  const toml::node* name = table.get("name");
  const toml::node* changes = table.get("changes");
  if (name == nullptr || changes == nullptr) refuse(table, "a relation needs 'name' and 'changes'");
  Relation relation{
      string_at(*name), {}, terms_at(model, table, "source"), terms_at(model, table, "follow-up")};
  for (const std::string& changed : strings_at(*changes))
    relation.changes.push_back(parameter_named(model, changed, *changes));
  return relation;
}

void add_chances(Model& model, const toml::table& table) {
  for (const auto& [key, node] : table) {
    Parameter& parameter = model.parameters[parameter_named(model, key.str(), node)];
    parameter.chance = node.value_or(-1);
    if (parameter.chance < 0 || parameter.chance > 100) refuse(node, "a chance is a number from 0 to 100");
    if (parameter.values.size() < 2) refuse(node, fmt::format("'{}' has only one value", parameter.name));
  }
}

}  // namespace

bool meets(const Row& row, const Terms& terms) {
  return std::ranges::all_of(terms, [&](const Term& term) { return term.admits(row[term.parameter]); });
}

bool Relation::may_change(std::size_t parameter) const { return std::ranges::count(changes, parameter) != 0; }

bool Relation::pairs(const Row& first, const Row& second) const {
  for (std::size_t parameter = 0; parameter < first.size(); ++parameter)
    if (first[parameter] != second[parameter] && !may_change(parameter)) return false;
  return first != second && meets(first, source) && meets(second, follow_up);
}

bool Model::allows(const Row& row) const {
  return std::ranges::none_of(forbidden, [&](const Terms& terms) { return meets(row, terms); });
}

Model parse_model(std::string_view text) {
  const toml::table document = parse_document(text);
  require_known_keys(document, {"format", "target", "parameters", "chances", "constraints", "relations"});
  Model model;
  if (const toml::node* target = document.get("target")) model.target = string_at(*target);
  if (const toml::node* parameters = document.get("parameters"))
    model.parameters = parameters_in(as_table(*parameters, "'parameters'"));
  if (model.parameters.empty()) refuse(document, "the model has no [parameters]");
  if (const toml::node* chances = document.get("chances"))
    add_chances(model, as_table(*chances, "'chances'"));
  for (const toml::table* constraint : tables_at(document, "constraints")) add_constraint(model, *constraint);
  for (const toml::table* relation : tables_at(document, "relations"))
    model.relations.push_back(relation_in(model, *relation));
  return model;
}

}  // namespace emifuzz::mutators::config
