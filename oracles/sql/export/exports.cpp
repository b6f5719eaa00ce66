#include "oracles/sql/export/exports.h"

#include <stdexcept>

#include "oracles/sql/engine_kind.h"

namespace emifuzz::oracles::sql {
Script script_in(const BugReport& bug) {
  const m::Syntax& syntax = engine_kind_named(bug.target.name).traits.language.syntax;
  std::optional<Script> script = parse_script(m::split(bug.failure.repro, syntax));
  if (!script) throw std::invalid_argument("the reproducer does not state its relation");
  return std::move(*script);
}

std::vector<ExportFormat> export_formats() {
  return {{"markdown", "report.md", markdown_report},
          {"sqllogictest", "repro.test", sqllogictest_file},
          {"shell", "repro.sh", shell_test},
          {"cvise", "interesting.sh", interestingness_test}};
}

Sides sides_of(const Failure& failure, const m::Syntax& syntax) {
  const std::optional<Script> script = parse_script(m::split(failure.repro, syntax));
  if (!script || script->expect == Expectation::runs) return {};
  Sides sides;
  for (const Script::Section& section : script->sections) {
    // The set-up between the sides is part of what makes the follow-up differ.
    if (section.role == Script::Role::source) {
      sides.source += print(section);
    } else if (section.role == Script::Role::follow_up || !sides.source.empty()) {
      sides.follow_up += print(section);
    }
  }
  return sides;
}

}  // namespace emifuzz::oracles::sql
