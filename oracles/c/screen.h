#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracles/c/workbench.h"

/// Many small programs at the price of one build. What a screen says is a hint as to which programs deserve
/// a build of their own, never evidence.
namespace emifuzz::oracles::c {

using Screened = std::optional<std::vector<Behaviour>>;

/// `names` are the programs' own file-scope names. Nothing if they cannot share a file.
Screened screen_on_target(const Workbench& bench, const std::vector<std::string>& programs,
                          const std::vector<std::string>& names, const Words& flags, double run_seconds);

/// Under UBSan alone: undefined behaviour comes back as a signal.
Screened screen_on_reference(const Workbench& bench, const std::vector<std::string>& programs,
                             const std::vector<std::string>& names, double run_seconds);

}  // namespace emifuzz::oracles::c
