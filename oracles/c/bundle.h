#pragma once

#include <optional>
#include <string>
#include <vector>

#include "oracles/c/executor.h"

/// A bundle runs many small programs at the price of one build. What it does is a hint as to which programs
/// deserve a build of their own, never evidence against the compiler.
namespace emifuzz::oracles::c {

/// A `Bundle` holds texts that each could be the one source of `project`.
struct Bundle {
  const Project& project;
  std::vector<std::string> texts;
  /// The texts define these names at file scope.
  std::vector<std::string> names;
};

/// There is one behaviour for each text, or nothing if the texts cannot share a file.
using Behaviours = std::optional<std::vector<Behaviour>>;

Behaviours run_on_target(const Executor& executor, const Bundle& bundle, const Words& flags,
                         double run_seconds);

/// Only UBSan watches this run, and undefined behaviour comes back as a signal.
Behaviours run_on_reference(const Executor& executor, const Bundle& bundle, double run_seconds);

}  // namespace emifuzz::oracles::c
