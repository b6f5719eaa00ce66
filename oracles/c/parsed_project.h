#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mutators/c/frontend/parse.h"
#include "mutators/c/frontend/tokens.h"
#include "mutators/c/probes.h"
#include "mutators/c/project.h"
#include "mutators/c/step.h"
#include "oracles/verdict.h"

namespace emifuzz::oracles::c {

namespace lang = mutators::c;
using lang::is_among;
using lang::mentions;
using lang::NodeId;
using lang::Profile;
using lang::Program;
using lang::Project;
using lang::Step;

/// Returns "file:line: text". The case's `name` stands in for a location without a file of its own.
std::string message_at(const std::string& name, const lang::Location& location, const std::string& text);

/// A function of another file than the case's own has its place in its name.
Unchecked unchecked_function(const Program& program, NodeId function, std::string cause);

/// A `Refusal` says why no verdict can rest on a case.
struct Refusal {
  lang::Location location;
  std::string cause;
  /// The reference cannot compile or link the program.
  bool is_build_error = false;

  [[nodiscard]] std::string to_line(const std::string& name) const {
    return message_at(name, location, cause);
  }
};

/// A `ParsedProject` is a project with the syntax tree of each of its sources.
struct ParsedProject {
  Project project;
  /// Each source has a tree, which is null if Clang cannot parse it.
  std::vector<std::shared_ptr<const Program>> programs;
  /// The refusal is about the first source that does not parse.
  std::optional<Refusal> refusal;

  [[nodiscard]] const Program& first() const { return *programs.front(); }
  [[nodiscard]] bool has_main() const;
  /// Tells whether any source has the trait.
  [[nodiscard]] bool has(bool lang::Traits::* trait) const;
  [[nodiscard]] bool is_run() const { return has_main() && !project.is_compile_only; }
  [[nodiscard]] ParsedProject with_first(std::size_t source) const;
  /// Returns the project with each source changed by its steps.
  [[nodiscard]] Project rewritten_by(std::vector<Step> (*steps_for)(const Program&)) const;
};

}  // namespace emifuzz::oracles::c
