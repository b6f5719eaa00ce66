#include "oracles/sql/diagnose/blame.h"

#include <algorithm>

#include <fmt/core.h>

#include "mutators/sql/syntax/parser.h"
#include "oracles/sql/check/relation.h"
#include "oracles/sql/check/settings.h"
#include "targets/sqlite/optimizations.h"

namespace emifuzz::oracles::sql {
namespace {

bool holds_with(Script script, const std::vector<std::string>& commands, Database& database) {
  for (const std::string& command : commands)
    for (auto& section : script.sections) join_lists(database.language(), command, section.commands);
  std::vector<std::string>& first = script.sections.front().commands;
  first.insert(first.begin(), commands.begin(), commands.end());
  return run_script(script, database).outcome == Outcome::holds;
}

/// The last that the failure needs. The stages before it mostly just bring the query into its shape.
std::string blamed_switch(const Script& script, Database& database, const m::Dialect& dialect) {
  const auto& switches = dialect.switches();
  const auto last = std::find_if(switches.rbegin(), switches.rend(),
                                 [&](const auto& each) { return holds_with(script, {each.set}, database); });
  return last == switches.rend() ? "" : last->name;
}

}  // namespace

bool needs_optimizer(const Script& script, Database& database) {
  return holds_with(script, database.language().optimizer_off, database);
}

std::optional<unsigned> blamed_bit(const Script& script, Database& database) {
  const auto holds_without = [&](unsigned mask) {
    return holds_with(script, {fmt::format("{}{:#x}", targets::sql::command::kOptimizations, mask)},
                      database);
  };
  unsigned low = 0;
  unsigned high = targets::sqlite::kOptimizationBits;
  if (!holds_without(~0U)) return std::nullopt;
  while (high - low > 1) {
    const unsigned middle = (low + high) / 2;
    (holds_without(~0U << middle) ? low : high) = middle;
  }
  return low;
}

std::string blamed_index(const Script& script, Database& database) {
  for (std::size_t section = 0; section < script.sections.size(); ++section) {
    for (const std::string& command : script.sections[section].commands) {
      const Node statement = m::parse_statement(command).tree;
      if (!statement.is(Kind::create_index)) continue;
      Script without = script;
      std::erase(without.sections[section].commands, command);
      if (!run_script(without, database).failed()) return "index " + statement.text;
    }
  }
  if (holds_with(script, {"PRAGMA automatic_index = OFF"}, database)) return "automatic index";
  return script.relation == "not-indexed" ? "the index of a key" : "";
}

std::string blame_for(const Script& script, Database& database, const m::Dialect& dialect, int version) {
  if (script.relation == kConfigurationRelation) {
    // The reducer has left only the settings that the failure needs.
    std::string settings;
    for (const std::string& command : script.commands_of(Script::Role::set_up))
      if (command.starts_with('.') || command.starts_with("PRAGMA") || command.starts_with("SET"))
        settings += (settings.empty() ? "" : "; ") + command;
    return settings;
  }
  if (dialect.is_typed()) {
    const std::string name = blamed_switch(script, database, dialect);
    return name.empty() ? blamed_index(script, database) : name;
  }
  const std::optional<unsigned> bit = blamed_bit(script, database);
  return bit ? targets::sqlite::optimization_name(*bit, version) : blamed_index(script, database);
}

}  // namespace emifuzz::oracles::sql
