#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/sql/check/relation.h"

/// The settings that a model may name.
namespace emifuzz::oracles::sql {

/// The mask of a command that switches optimisations off.
std::optional<unsigned> mask_in(const std::string& setting);
/// One PRAGMA or SET, on one line.
bool is_setting(std::string_view setting);

struct SettingsPair {
  std::vector<std::string> source;
  /// To run after those of the source.
  std::vector<std::string> follow_up;
};

/// From the arguments of a step: strings, with a NULL between the two rows. Nothing if one is no setting.
std::optional<SettingsPair> settings_from(const std::vector<Node>& arguments);

/// Adds the names of `setting` to each of `commands` that would replace them, and says if there was one.
bool join_lists(const m::Language& language, std::string_view setting, std::vector<std::string>& commands);

}  // namespace emifuzz::oracles::sql
