#include "mutators/config/model.h"

#include <algorithm>
#include <initializer_list>
#include <stdexcept>
#include <tuple>

#include <fmt/core.h>
#include <toml++/toml.h>

namespace emifuzz::mutators::config {
namespace {

constexpr int kFormat = 1;
/// toml++ recurses once for each part of a dotted key, without a limit.
constexpr std::size_t kMaxModelBytes = 16 << 10;

[[noreturn]] void refuse(const toml::node& place, const std::string& cause) {
  throw std::invalid_argument(fmt::format("{}: {}", std::max(place.source().begin.line, 1U), cause));
}

const toml::table& as_table(const toml::node& node, std::string_view what) {
  if (!node.is_table()) refuse(node, fmt::format("{} must be a table", what));
  return *node.as_table();
}

void require_known_keys(const toml::table& table, std::initializer_list<std::string_view> known) {
  for (const auto& [key, node] : table)
    if (std::ranges::count(known, key.str()) == 0) refuse(node, fmt::format("unknown key '{}'", key.str()));
}

std::string string_at(const toml::node& node) {
  if (!node.is_string()) refuse(node, "expected a string");
  return node.as_string()->get();
}

/// A string, or each of a list of strings.
std::vector<std::string> strings_at(const toml::node& node) {
  if (!node.is_array()) return {string_at(node)};
  std::vector<std::string> strings;
  for (const toml::node& element : *node.as_array()) strings.push_back(string_at(element));
  if (strings.empty()) refuse(node, "the list is empty");
  return strings;
}

std::vector<const toml::table*> tables_at(const toml::table& document, std::string_view key) {
  const toml::node* list = document.get(key);
  if (list == nullptr) return {};
  if (!list->is_array()) refuse(*list, fmt::format("write [[{}]] before each of them", key));
  std::vector<const toml::table*> tables;
  for (const toml::node& element : *list->as_array())
    tables.push_back(&as_table(element, fmt::format("each of '{}'", key)));
  return tables;
}

class Reader {
 public:
  Model read(const toml::table& document) && {
    if (const toml::node* format = document.get("format");
        format != nullptr && format->value_or(0) != kFormat)
      refuse(*format, fmt::format("this emifuzz reads models of format {} only", kFormat));
    require_known_keys(document, {"format", "target", "parameters", "constraints", "relations"});
    if (const toml::node* target = document.get("target")) model_.target = string_at(*target);
    if (const toml::node* parameters = document.get("parameters"))
      read_parameters(as_table(*parameters, "'parameters'"));
    if (model_.parameters.empty()) refuse(document, "the model has no [parameters]");
    for (const toml::table* constraint : tables_at(document, "constraints")) read_constraint(*constraint);
    for (const toml::table* relation : tables_at(document, "relations")) read_relation(*relation);
    return std::move(model_);
  }

 private:
  void read_parameters(const toml::table& table) {
    if (table.size() > Model::kMaxParameters)
      refuse(table, fmt::format("more than {} parameters", Model::kMaxParameters));
    for (const auto& [key, node] : table) {
      Parameter parameter{std::string(key.str()), strings_at(node),
                          static_cast<int>(key.source().begin.line)};
      if (parameter.values.size() > Model::kMaxValues)
        refuse(node, fmt::format("more than {} values", Model::kMaxValues));
      for (const std::string& value : parameter.values)
        if (std::ranges::count(parameter.values, value) > 1)
          refuse(node, fmt::format("'{}' is listed twice", value));
      model_.parameters.push_back(std::move(parameter));
    }
    // Later flags override earlier ones, so the order of the file counts.
    std::ranges::sort(model_.parameters, {},
                      [](const Parameter& parameter) { return std::tie(parameter.line, parameter.name); });
  }

  [[nodiscard]] std::size_t parameter_named(std::string_view name, const toml::node& place) const {
    const auto found = std::ranges::find(model_.parameters, name, &Parameter::name);
    if (found == model_.parameters.end()) refuse(place, fmt::format("there is no parameter '{}'", name));
    return static_cast<std::size_t>(found - model_.parameters.begin());
  }

  [[nodiscard]] Terms terms_at(const toml::table& owner, std::string_view key) const {
    const toml::node* table = owner.get(key);
    if (table == nullptr) return {};
    Terms terms;
    for (const auto& [name, node] : as_table(*table, fmt::format("'{}'", key))) {
      Term& term = terms.emplace_back(Term{parameter_named(name.str(), node)});
      const std::vector<std::string>& values = model_.parameters[term.parameter].values;
      for (const std::string& value : strings_at(node)) {
        const auto found = std::ranges::find(values, value);
        if (found == values.end()) refuse(node, fmt::format("'{}' has no value '{}'", name.str(), value));
        term.values |= std::uint64_t{1} << (found - values.begin());
      }
    }
    return terms;
  }

  void read_constraint(const toml::table& table) {
    require_known_keys(table, {"never", "if", "then"});
    const Terms never = terms_at(table, "never");
    const Terms premise = terms_at(table, "if");
    const Terms consequence = terms_at(table, "then");
    if (never.empty() == premise.empty() || premise.empty() != consequence.empty())
      refuse(table, "a constraint has either 'never', or 'if' and 'then'");
    if (!never.empty()) model_.forbidden.push_back(never);
    for (const Term& term : consequence)
      model_.forbidden.emplace_back(premise).push_back({term.parameter, ~term.values});
  }

  void read_relation(const toml::table& table) {
    require_known_keys(table, {"name", "changes", "source", "follow-up"});
    const toml::node* name = table.get("name");
    const toml::node* changes = table.get("changes");
    if (name == nullptr || changes == nullptr) refuse(table, "a relation needs 'name' and 'changes'");
    Relation relation{string_at(*name), {}, terms_at(table, "source"), terms_at(table, "follow-up")};
    for (const std::string& changed : strings_at(*changes))
      relation.changes.push_back(parameter_named(changed, *changes));
    model_.relations.push_back(std::move(relation));
  }

  Model model_;
};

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
  if (text.size() > kMaxModelBytes)
    throw std::invalid_argument(fmt::format("1: larger than the limit of {} KiB", kMaxModelBytes >> 10));
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw std::invalid_argument("1: UTF-16 text; save it as UTF-8");
  try {
    return Reader().read(toml::parse(text));
  } catch (const toml::parse_error& error) {
    throw std::invalid_argument(fmt::format("{}: {}", error.source().begin.line, error.description()));
  }
}

}  // namespace emifuzz::mutators::config
