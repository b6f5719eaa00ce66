#include "oracles/sql/check/settings.h"

#include <array>

#include <fmt/format.h>

#include "mutators/sql/syntax/build.h"
#include "mutators/sql/syntax/lexer.h"
#include "mutators/sql/syntax/split.h"
#include "targets/sql/shell_commands.h"

namespace emifuzz::oracles::sql {

using targets::sql::mask_in;
using targets::sql::command::kOptimizations;

bool is_setting(std::string_view setting) {
  const std::vector<m::Piece> pieces = m::split(setting, m::kNotation);
  const m::Token verb = m::Lexer(setting, m::kNotation).next();
  return pieces.size() == 1 && pieces[0].text == setting && (verb.is("PRAGMA") || verb.is("SET")) &&
         !m::mentions(setting, "\n");
}

std::optional<SettingsPair> settings_from(const std::vector<Node>& arguments) {
  std::array<std::vector<std::string>, 2> commands;
  // One command replaces the whole mask, so a row's masks are joined.
  std::array<unsigned, 2> masks{};
  std::size_t side = 0;
  for (const Node& argument : arguments) {
    if (m::is_null_literal(argument)) {
      side = 1;
      continue;
    }
    if (!argument.is(Kind::literal)) return std::nullopt;
    std::string setting = m::string_value(argument.text);
    if (const std::optional<unsigned> mask = mask_in(setting)) {
      masks.at(side) |= *mask;
    } else if (is_setting(setting)) {
      commands.at(side).push_back(std::move(setting));
    } else {
      return std::nullopt;
    }
  }
  if (masks[0] != 0) commands[0].push_back(fmt::format("{}{:#x}", kOptimizations, masks[0]));
  if (masks[1] != masks[0]) commands[1].push_back(fmt::format("{}{:#x}", kOptimizations, masks[1]));
  return SettingsPair{std::move(commands[0]), std::move(commands[1])};
}

bool join_lists(const m::Language& language, std::string_view setting, std::vector<std::string>& commands) {
  const std::string_view start = language.listing_switch;
  if (start.empty() || !setting.starts_with(start)) return false;
  const std::string names(setting.substr(start.size(), setting.size() - start.size() - 1));
  bool is_joined = false;
  for (std::string& command : commands) {
    if (!command.starts_with(start)) continue;
    command.insert(start.size(), names + ",");
    is_joined = true;
  }
  return is_joined;
}

}  // namespace emifuzz::oracles::sql
