#include "mutators/config/reading.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <fmt/format.h>

namespace emifuzz::mutators::config {
namespace {

constexpr int kFormat = 1;
constexpr std::size_t kMaxBytes = 256 << 10;
/// toml++ recurses once for each part of a dotted key, without a limit.
constexpr std::ptrdiff_t kMaxDotsInLine = 2000;

}  // namespace

toml::table parse_document(std::string_view text) {
  if (text.size() > kMaxBytes)
    throw std::invalid_argument(fmt::format("1: larger than the limit of {} KiB", kMaxBytes >> 10));
  std::ptrdiff_t dots = 0;
  int line = 1;
  for (const char letter : text) {
    line += letter == '\n' ? 1 : 0;
    dots = letter == '\n' ? 0 : dots + (letter == '.' ? 1 : 0);
    if (dots > kMaxDotsInLine)
      throw std::invalid_argument(fmt::format("{}: more than {} dots in one line", line, kMaxDotsInLine));
  }
  try {
    toml::table document = toml::parse(text);
    if (const toml::node* format = document.get("format");
        format != nullptr && format->value_or(0) != kFormat)
      refuse(*format, fmt::format("this emifuzz reads format {} only", kFormat));
    return document;
  } catch (const toml::parse_error& error) {
    throw std::invalid_argument(fmt::format("{}: {}", error.source().begin.line, error.description()));
  }
}

void refuse(const toml::node& place, const std::string& cause) {
  throw std::invalid_argument(fmt::format("{}: {}", std::max(place.source().begin.line, 1U), cause));
}

void require_known_keys(const toml::table& table, std::initializer_list<std::string_view> known) {
  for (const auto& [key, node] : table)
    if (std::ranges::count(known, key.str()) == 0) refuse(node, fmt::format("unknown key '{}'", key.str()));
}

const toml::table& as_table(const toml::node& node, std::string_view what) {
  if (!node.is_table()) refuse(node, fmt::format("{} must be a table", what));
  return *node.as_table();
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

std::string string_at(const toml::node& node) {
  if (!node.is_string()) refuse(node, "expected a string");
  if (node.as_string()->get().find('\0') != std::string::npos)
    refuse(node, "a string cannot hold a zero byte");
  return node.as_string()->get();
}

std::vector<std::string> strings_at(const toml::node& node) {
  if (!node.is_array()) return {string_at(node)};
  std::vector<std::string> strings;
  for (const toml::node& element : *node.as_array()) strings.push_back(string_at(element));
  if (strings.empty()) refuse(node, "the list is empty");
  return strings;
}

std::string scalar_at(const toml::node& node) {
  if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
  if (const auto* real = node.as_floating_point(); real != nullptr && std::isfinite(real->get()))
    return fmt::format("{:#}", real->get());
  if (!node.is_string()) refuse(node, "expected a string or a finite number");
  return string_at(node);
}

std::size_t parameter_named(const Model& model, std::string_view name, const toml::node& place) {
  const auto found = std::ranges::find(model.parameters, name, &Parameter::name);
  if (found == model.parameters.end()) refuse(place, fmt::format("there is no parameter '{}'", name));
  return static_cast<std::size_t>(found - model.parameters.begin());
}

Terms terms_at(const Model& model, const toml::table& owner, std::string_view key) {
  const toml::node* table = owner.get(key);
  if (table == nullptr) return {};
  Terms terms;
  for (const auto& [name, node] : as_table(*table, fmt::format("'{}'", key))) {
    Term& term = terms.emplace_back(Term{parameter_named(model, name.str(), node)});
    const std::vector<std::string>& values = model.parameters[term.parameter].values;
    const auto admit = [&](const toml::node& value) {
      const auto found = std::ranges::find(values, scalar_at(value));
      if (found == values.end())
        refuse(value, fmt::format("'{}' has no value '{}'", name.str(), scalar_at(value)));
      term.values |= std::uint64_t{1} << (found - values.begin());
    };
    if (node.is_array()) std::for_each(node.as_array()->begin(), node.as_array()->end(), admit);
    if (!node.is_array()) admit(node);
  }
  return terms;
}

void add_constraint(Model& model, const toml::table& table) {
  require_known_keys(table, {"never", "if", "then"});
  const Terms never = terms_at(model, table, "never");
  const Terms premise = terms_at(model, table, "if");
  const Terms consequence = terms_at(model, table, "then");
  if (never.empty() == premise.empty() || premise.empty() != consequence.empty())
    refuse(table, "a constraint has either 'never', or 'if' and 'then'");
  if (!never.empty()) model.forbidden.push_back(never);
  for (const Term& term : consequence)
    model.forbidden.emplace_back(premise).push_back({term.parameter, ~term.values});
}

}  // namespace emifuzz::mutators::config
