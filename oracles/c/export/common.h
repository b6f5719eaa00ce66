#pragma once

#include <string>
#include <string_view>

#include "oracles/system.h"

/// What the export formats all ask of a finding.
namespace emifuzz::oracles::c {

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_clang(const BugReport& bug);
bool is_wrong_code(const BugReport& bug);
/// The command that a maintainer would type.
std::string compiler_of(const BugReport& bug);
/// Part of its first source goes into a second file.
bool is_split(const Failure& failure);
bool is_trained(const Failure& failure);

}  // namespace emifuzz::oracles::c
