#include "oracles/sql/diagnose/blame.h"

#include "mutators/sql/syntax/parser.h"
#include "oracles/sql/check/settings.h"
#include "targets/sql/shell_commands.h"

namespace emifuzz::oracles::sql {

Observation run_with(Script script, const std::vector<std::string>& settings, Database& database) {
  for (const std::string& setting : settings)
    for (auto& section : script.sections) join_lists(database.language(), setting, section.commands);
  std::vector<std::string>& first = script.sections.front().commands;
  first.insert(first.begin(), settings.begin(), settings.end());
  return run_script(script, database);
}

bool holds_with(const Script& script, const std::vector<std::string>& settings, Database& database) {
  return run_with(script, settings, database).outcome == Outcome::holds;
}

std::string blamed_index(const Script& script, Database& database) {
  for (std::size_t section = 0; section < script.sections.size(); ++section) {
    for (const std::string& command : script.sections[section].commands) {
      const Node statement = m::parse_statement(command, database.syntax()).tree;
      if (!statement.is(Kind::create_index)) continue;
      Script without = script;
      std::erase(without.sections[section].commands, command);
      if (!run_script(without, database).failed()) return "index " + statement.text;
    }
  }
  return database.inspector().blamed_implicit_index(script, database);
}

std::string blame_for(const Script& script, Database& database, const m::Dialect& dialect) {
  if (script.relation == kConfigurationRelation) {
    // The reducer has left only the settings that the failure needs.
    std::string settings;
    for (const std::string& command : script.commands_of(Script::Role::set_up))
      if (targets::sql::is_shell_command(command) || command.starts_with("PRAGMA") ||
          command.starts_with("SET"))
        settings += (settings.empty() ? "" : "; ") + command;
    return settings;
  }
  const std::string name = database.inspector().blamed_optimization(script, database, dialect);
  return name.empty() ? blamed_index(script, database) : name;
}

}  // namespace emifuzz::oracles::sql
