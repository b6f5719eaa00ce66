#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/sql/check/relation.h"

/// These functions handle the settings that a model may name.
namespace emifuzz::oracles::sql {

/// A setting is one PRAGMA or SET, on one line.
bool is_setting(std::string_view setting);

struct SettingsPair {
  std::vector<std::string> source;
  /// These run after the settings of the source.
  std::vector<std::string> follow_up;
};

/// Reads a step's arguments, which are strings with a NULL between the two rows. Fails if one is no setting.
std::optional<SettingsPair> settings_from(const std::vector<Node>& arguments);

/// Adds the names of `setting` to each of `commands` that would replace them, and says if there was one.
bool join_lists(const m::Language& language, std::string_view setting, std::vector<std::string>& commands);

}  // namespace emifuzz::oracles::sql
