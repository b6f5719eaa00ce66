#include "mutators/config/spec.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <sstream>
#include <stdexcept>
#include <tuple>

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

#include "mutators/config/reading.h"

namespace emifuzz::mutators::config {
namespace {

constexpr std::string_view kInstanceHeader = "\n[instance]\n";
constexpr std::array<std::string_view, 6> kSigns = {"<", "<=", ">", ">=", "==", "!="};
constexpr int kMostRepeats = 10'000;

bool is_name(std::string_view name) {
  return !name.empty() && !llvm::isDigit(name.front()) && std::ranges::all_of(name, [](char letter) {
    return llvm::isAlnum(letter) || letter == '_' || letter == '-';
  });
}

Value value_at(const toml::node& node) { return {scalar_at(node), node.is_string()}; }

double number_at(const toml::table& table, std::string_view key, double least, double most,
                 double otherwise) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return otherwise;
  const std::optional<double> number = node->value<double>();
  if (!number || !(*number >= least && *number <= most))
    refuse(*node, fmt::format("'{}' must be a number from {} to {}", key, least, most));
  return *number;
}

/// A column may hold any bytes, so a value that TOML could not hold is written in hexadecimal.
std::string to_toml(const Value& value) {
  if (!std::ranges::all_of(value.text, llvm::isPrint) || value.text.find('\'') != std::string::npos)
    return fmt::format("{{ hex = '{}', string = {} }}", llvm::toHex(value.text), value.is_string);
  return value.is_string ? "'" + value.text + "'" : value.text;
}

class Reader {
 public:
  Spec read(const toml::table& document) && {
    require_known_keys(document, {"format", "target", "set-up", "files", "statuses", "cpu-seconds",
                                  "parameters", "constraints", "relations", "instance"});
    if (const toml::node* target = document.get("target")) spec_.target = string_at(*target);
    if (const toml::node* set_up = document.get("set-up")) spec_.set_up = string_at(*set_up);
    spec_.cpu_seconds = number_at(document, "cpu-seconds", 0.1, 3600, spec_.cpu_seconds);
    if (const toml::node* statuses = document.get("statuses")) read_statuses(*statuses);
    if (const toml::node* parameters = document.get("parameters"))
      read_variables(as_table(*parameters, "'parameters'"));
    if (const toml::node* files = document.get("files")) read_files(as_table(*files, "'files'"));
    for (const toml::table* constraint : tables_at(document, "constraints")) read_constraint(*constraint);
    for (const toml::table* relation : tables_at(document, "relations")) read_relation(*relation);
    if (spec_.relations.empty()) refuse(document, "the file has no [[relations]]");
    if (const toml::node* instance = document.get("instance"))
      read_instance(as_table(*instance, "'instance'"));
    return std::move(spec_);
  }

 private:
  void read_statuses(const toml::node& node) {
    if (!node.is_array() || !node.as_array()->is_homogeneous<std::int64_t>())
      refuse(node, "'statuses' must be a list of whole numbers");
    spec_.statuses.clear();
    for (const toml::node& status : *node.as_array()) spec_.statuses.push_back(status.value_or(0));
  }

  static Spec::Variable variable_at(std::string name, const toml::node& node) {
    Spec::Variable variable{.name = std::move(name), .line = static_cast<int>(node.source().begin.line)};
    if (!is_name(variable.name) || variable.name == Spec::kFolder)
      refuse(node, fmt::format("'{}' cannot be the name of a parameter", variable.name));
    if (node.is_array()) {
      for (const toml::node& element : *node.as_array()) variable.listed.push_back(value_at(element));
      if (variable.listed.empty() || variable.listed.size() > Model::kMaxValues)
        refuse(node, fmt::format("a list needs from 1 to {} values", Model::kMaxValues));
      return variable;
    }
    if (!node.is_table() || node.as_table()->size() != 1)
      refuse(node, "expected a list, { range = [LOW, HIGH] } or { column = \"TABLE.COLUMN\" }");
    const toml::table& table = *node.as_table();
    require_known_keys(table, {"range", "column"});
    if (const toml::node* column = table.get("column")) {
      variable.column = string_at(*column);
      if (variable.column.find('.') == std::string::npos) refuse(node, "name the column as TABLE.COLUMN");
      return variable;
    }
    const toml::array* ends = table.get("range")->as_array();
    if (ends == nullptr || ends->size() != 2 || !(*ends)[0].is_number() || !(*ends)[1].is_number())
      refuse(node, "a range is two numbers");
    variable.range = {value_at((*ends)[0]), value_at((*ends)[1])};
    if (variable.range[0].number() > variable.range[1].number())
      refuse(node, "the range ends before it begins");
    return variable;
  }

  void read_variables(const toml::table& table) {
    if (table.size() > Model::kMaxParameters)
      refuse(table, fmt::format("more than {} parameters", Model::kMaxParameters));
    for (const auto& [key, node] : table)
      spec_.variables.push_back(variable_at(std::string(key.str()), node));
    std::ranges::sort(spec_.variables, {},
                      [](const Spec::Variable& variable) { return std::tie(variable.line, variable.name); });
    for (const Spec::Variable& variable : spec_.variables) {
      Parameter& parameter = spec_.model.parameters.emplace_back(Parameter{variable.name, {}, variable.line});
      for (const Value& value : variable.listed) parameter.values.push_back(value.text);
      if (variable.listed.empty()) parameter.values = {"least", "greatest", "any"};
      known_[variable.name];
    }
  }

  void read_files(const toml::table& table) {
    for (const auto& [name, content] : table) {
      if (name.empty() || name.str().starts_with('.') ||
          name.str().find_first_of(std::string_view("/\0", 2)) != std::string_view::npos)
        refuse(content, "a file needs a plain name, without a folder");
      spec_.files.emplace(name.str(), pattern_at(content));
    }
  }

  void read_constraint(const toml::table& table) {
    const toml::node* comparison = table.get("require");
    if (comparison == nullptr) return add_constraint(spec_.model, table);
    require_known_keys(table, {"require"});
    Spec::Requirement requirement;
    std::string rest;
    std::istringstream(string_at(*comparison)) >> requirement.left >> requirement.sign >> requirement.right >>
        rest;
    if (std::ranges::count(kSigns, requirement.sign) == 0 || requirement.right.empty() || !rest.empty())
      refuse(*comparison, "write it as in \"low <= high\" or \"count > 1\", with the spaces");
    for (const std::string& operand : {requirement.left, requirement.right})
      if (!Value{operand}.number()) parameter_named(spec_.model, operand, *comparison);
    spec_.requirements.push_back(std::move(requirement));
  }

  [[nodiscard]] std::string pattern_at(const toml::node& node) const {
    std::string pattern = string_at(node);
    try {
      substitute(pattern, known_);
    } catch (const std::out_of_range& name) {
      refuse(node, fmt::format("there is no parameter '{}'; write $${{ for a plain ${{", name.what()));
    }
    return pattern;
  }

  [[nodiscard]] Spec::Words words_at(const toml::node& node) const {
    if (!node.is_array()) return {pattern_at(node)};
    Spec::Words words;
    for (const toml::node& word : *node.as_array()) words.push_back(pattern_at(word));
    if (words.empty()) refuse(node, "the list is empty");
    return words;
  }

  [[nodiscard]] Spec::Side side_at(const toml::node& node) const {
    if (!node.is_table()) return {.run = words_at(node), .is_sql = node.is_string()};
    const toml::table& table = *node.as_table();
    require_known_keys(table, {"before", "run", "input"});
    const toml::node* run = table.get("run");
    if (run == nullptr) refuse(table, "a side needs 'run'");
    Spec::Side side{.run = words_at(*run), .is_sql = run->is_string()};
    if (const toml::node* input = table.get("input")) side.input = pattern_at(*input);
    if (const toml::node* before = table.get("before")) {
      if (!before->is_array()) refuse(*before, "'before' must be a list");
      for (const toml::node& step : *before->as_array()) {
        if (step.is_string() != side.is_sql)
          refuse(step, "each of 'before' must be like 'run': SQL in a string, or a command as a list");
        side.before.push_back(words_at(step));
      }
    }
    return side;
  }

  void read_relation(const toml::table& table) {
    require_known_keys(table, {"name", "source", "follow-up", "follow-ups", "expect", "tolerance", "repeat"});
    for (const char* key : {"name", "source", "expect"})
      if (!table.contains(key)) refuse(table, fmt::format("a relation needs '{}'", key));
    Spec::Relation relation{.name = string_at(*table.get("name")),
                            .line = static_cast<int>(table.source().begin.line),
                            .source = side_at(*table.get("source")),
                            .expect = string_at(*table.get("expect")),
                            .tolerance = number_at(table, "tolerance", 0, 1e9, 1e-9),
                            .repeat = static_cast<int>(number_at(table, "repeat", 1, kMostRepeats, 1))};
    if (!is_name(relation.name))
      refuse(*table.get("name"), "a name has only letters, digits, - and _, and begins with no digit");
    if (std::ranges::count(spec_.relations, relation.name, &Spec::Relation::name) != 0)
      refuse(*table.get("name"), "another relation has this name");
    if (const toml::node* one = table.get("follow-up")) relation.follow_ups.push_back(side_at(*one));
    if (const toml::node* several = table.get("follow-ups")) {
      if (!several->is_array()) refuse(*several, "'follow-ups' must be a list");
      for (const toml::node& side : *several->as_array()) relation.follow_ups.push_back(side_at(side));
    }
    if (relation.follow_ups.empty()) refuse(table, "a relation needs 'follow-up' or 'follow-ups'");
    spec_.relations.push_back(std::move(relation));
  }

  void read_instance(const toml::table& table) {
    require_known_keys(table, {"relation", "row", "values"});
    Spec::Instance& instance = spec_.instance.emplace(Spec::Instance{});
    const auto relation =
        std::ranges::find(spec_.relations, table["relation"].value_or(std::string()), &Spec::Relation::name);
    if (relation == spec_.relations.end() || !table.contains("values"))
      refuse(table, "an instance needs one of the relations, and 'values'");
    instance.relation = static_cast<std::size_t>(relation - spec_.relations.begin());
    if (const auto row = table["row"].value<std::uint32_t>()) instance.row = *row;
    for (const auto& [name, node] : as_table(*table.get("values"), "'values'")) {
      Value& value = instance.values[std::string(name.str())];
      if (!node.is_table()) {
        value = value_at(node);
      } else if (llvm::tryGetFromHex(node.at_path("hex").value_or(std::string("?")), value.text)) {
        value.is_string = node.at_path("string").value_or(true);
      } else {
        refuse(node, "expected hexadecimal digits");
      }
    }
    for (const auto& [name, unset] : known_)
      if (!instance.values.contains(name))
        refuse(table, fmt::format("the instance has no value for '{}'", name));
  }

  Spec spec_;
  Values known_ = {{std::string(Spec::kFolder), {}}};
};

}  // namespace

std::optional<double> Value::number() const {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_number =
      !is_string && error == std::errc() && end == text.data() + text.size() && !llvm::isAlpha(text.front());
  return is_number ? std::optional(number) : std::nullopt;
}

bool Spec::Requirement::is_met(const Values& values) const {
  const auto value_of = [&](const std::string& operand) {
    return values.contains(operand) ? values.at(operand) : Value{operand};
  };
  const Value first = value_of(left);
  const Value second = value_of(right);
  const std::partial_ordering order =
      first.number() && second.number() ? *first.number() <=> *second.number() : first.text <=> second.text;
  if (order == 0) return sign.ends_with('=') && sign != "!=";
  return sign == "!=" || sign.starts_with(order < 0 ? '<' : '>');
}

std::string Spec::text_with(const Instance& chosen) const {
  std::string whole =
      fmt::format("{}{}relation = '{}'\n", text, kInstanceHeader, relations[chosen.relation].name);
  if (chosen.row) whole += fmt::format("row = {}\n", *chosen.row);
  for (const auto& [name, value] : chosen.values)
    whole += fmt::format("values.{} = {}\n", name, to_toml(value));
  return whole;
}

Spec parse_spec(std::string_view text) {
  Spec spec = Reader().read(parse_document(text));
  spec.text = text.substr(0, spec.instance ? text.rfind(kInstanceHeader) : text.size());
  return spec;
}

bool is_instance(std::string_view text) {
  const std::size_t header = text.rfind(kInstanceHeader);
  return header != std::string_view::npos &&
         text.substr(header + kInstanceHeader.size()).starts_with("relation = '");
}

std::string substitute(std::string_view pattern, const Values& values,
                       const std::function<std::string(const Value&)>& spell) {
  std::string text;
  for (llvm::StringRef rest = pattern; !rest.empty();) {
    if (rest.consume_front("$${")) {
      text += "${";
    } else if (rest.consume_front("${")) {
      llvm::StringRef name;
      std::tie(name, rest) = rest.split('}');
      const bool is_raw = name.consume_back(":raw");
      const auto value = values.find(std::string_view(name));
      if (value == values.end()) throw std::out_of_range(name.take_front(40).str());
      text += is_raw || !spell ? value->second.text : spell(value->second);
    } else {
      text += rest.front();
      rest = rest.drop_front();
    }
  }
  return text;
}

}  // namespace emifuzz::mutators::config
