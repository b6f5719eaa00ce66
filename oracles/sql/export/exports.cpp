#include "oracles/sql/export/exports.h"

#include <stdexcept>

#include "oracles/sql/export/formats.h"

namespace emifuzz::oracles::sql {

Script script_in(const Failure& failure) {
  std::optional<Script> script = parse_script(mutators::sql::split(failure.repro));
  if (!script) throw std::invalid_argument("the reproducer does not state its relation");
  return std::move(*script);
}

std::vector<ExportFormat> export_formats() {
  return {{"markdown", "report.md", markdown_report},
          {"sqllogictest", "repro.test", sqllogictest_file},
          {"shell", "repro.sh", shell_test},
          {"cvise", "interesting.sh", interestingness_test}};
}

Sides sides_of(const Failure& failure) {
  const std::optional<Script> script = parse_script(mutators::sql::split(failure.repro));
  if (!script || script->expect == Expectation::runs) return {};
  Sides sides;
  for (const Script::Section& section : script->sections) {
    // What runs between the sides is part of what makes the follow-up another.
    if (section.role == Script::Role::source) {
      sides.source += print(section);
    } else if (section.role == Script::Role::follow_up || !sides.source.empty()) {
      sides.follow_up += print(section);
    }
  }
  return sides;
}

}  // namespace emifuzz::oracles::sql
