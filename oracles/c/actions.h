#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/system.h"

namespace emifuzz::oracles::c {

/// Returns the first word that is not one of the flags that are known to make a compiler neither run nor load
/// anything else, nor write outside its working folder.
std::optional<std::string> first_unsafe_flag(const std::vector<std::string>& flags);

/// This is `System::actions` for C.
std::vector<Action> actions_of(const DomainOptions& stored, std::string_view text);

}  // namespace emifuzz::oracles::c
