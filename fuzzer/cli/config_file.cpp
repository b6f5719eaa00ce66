#include "fuzzer/cli/config_file.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include "corpus/errors.h"
#include "fuzzer/cli/context.h"

namespace emifuzz::fuzzer::cli {
namespace {

/// toml++ recurses once for each part of a dotted key, without a limit.
constexpr std::size_t kMaxConfigBytes = 16 << 10;

std::string text_of(const toml::node& node, const Setting& setting) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
  throw corpus::BadInput(
      fmt::format("{}: '{}' must be a string, a whole number, true, false or a list of strings",
                  setting.place, setting.key));
}

toml::table parse(const std::string& path) {
  const std::string text = read_case(path).text;
  if (text.size() > kMaxConfigBytes)
    throw corpus::BadInput(fmt::format("{}: larger than the limit of {} KiB", path, kMaxConfigBytes >> 10));
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw corpus::BadInput(fmt::format("{}:{}: {}", path, error.source().begin.line, error.description()));
  }
}

}  // namespace

std::vector<Setting> read_config_file(const std::string& path) {
  std::vector<Setting> settings;
  const toml::table table = parse(path);
  for (const auto& [key, node] : table) {
    Setting setting{fmt::format("{}:{}", path, key.source().begin.line), std::string(key.str())};
    if (const auto* list = node.as_array()) {
      for (const toml::node& element : *list) setting.values.push_back(text_of(element, setting));
    } else {
      setting.values.push_back(text_of(node, setting));
    }
    settings.push_back(std::move(setting));
  }
  return settings;
}

}  // namespace emifuzz::fuzzer::cli
