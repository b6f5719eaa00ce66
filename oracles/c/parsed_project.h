#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mutators/c/frontend/parse.h"
#include "mutators/c/project.h"

namespace emifuzz::oracles::c {

namespace lang = mutators::c;
using lang::Project;

/// "file:line: text". `name` is that of the case, and stands for a location without a file of its own.
std::string message_at(const std::string& name, const lang::Location& location, const std::string& text);

/// Why no verdict can rest on a case.
struct Refusal {
  lang::Location location;
  std::string cause;
  /// The reference cannot compile or link it.
  bool is_build_error = false;

  [[nodiscard]] std::string to_line(const std::string& name) const {
    return message_at(name, location, cause);
  }
};

/// A project with the syntax tree of each of its sources.
struct ParsedProject {
  Project project;
  /// By source; null for one that Clang cannot parse.
  std::vector<std::shared_ptr<const lang::Program>> programs;
  /// For the first of those that is null.
  std::optional<Refusal> refusal;

  [[nodiscard]] const lang::Program& first() const { return *programs.front(); }
  [[nodiscard]] bool has_main() const;
  /// As `Project::with_first`.
  [[nodiscard]] ParsedProject with_first(std::size_t source) const;
};

}  // namespace emifuzz::oracles::c
