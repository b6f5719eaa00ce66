#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracles/c/workbench.h"

/// Many small programs at the price of one build. What a bundle does is a hint as to which programs deserve a
/// build of their own, never evidence against the compiler.
namespace emifuzz::oracles::c {

/// Texts that each could be the one source of `project`.
struct Bundle {
  const Project& project;
  std::vector<std::string> texts;
  /// The file-scope names that they define.
  std::vector<std::string> names;
};

/// By text; nothing if they cannot share a file.
using Behaviours = std::optional<std::vector<Behaviour>>;

Behaviours run_on_target(const Workbench& bench, const Bundle& bundle, const Words& flags,
                         double run_seconds);

/// Under UBSan alone: undefined behaviour comes back as a signal.
Behaviours run_on_reference(const Workbench& bench, const Bundle& bundle, double run_seconds);

}  // namespace emifuzz::oracles::c
