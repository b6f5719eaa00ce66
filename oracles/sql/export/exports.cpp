#include "oracles/sql/export/exports.h"

#include <stdexcept>

#include <fmt/format.h>

#include "oracles/markdown.h"
#include "oracles/sql/check/relation.h"
#include "oracles/sql/engine_kind.h"

namespace emifuzz::oracles::sql {
namespace {

std::string expected_and_actual(const Script& script, const Failure& failure) {
  if (script.expect == Expectation::runs || script.returned.empty() || script.relation == kIntegrity) {
    return fmt::format("## Expected result\n\n{}\n## Actual result\n\n{}\n", fenced("", failure.expected),
                       fenced("", failure.actual));
  }
  std::string text =
      fmt::format("## Expected result\n\nThe follow-up returns {}.\n", describe(script.expect));
  if (const Relation* relation = relation_named(script.relation))
    text += fmt::format("The rule: {}.\n", relation->info.rule);
  return text + fmt::format("\n## Actual result\n\n{}\n",
                            fenced("", fmt::format("source:    {}\nfollow-up: {}", script.returned.front(),
                                                   script.returned.back())));
}

std::string markdown_report(const BugReport& bug) {
  const Script script = script_in(bug);
  const std::string version = one_line(bug.target.version);
  const EngineKind& engine_kind = engine_kind_named(bug.target.name);
  std::string text = fmt::format(
      "# {} {}: {}\n\n## Version\n\n{}\n## Test case\n\n`repro.sql`:\n\n{}\n{}\n", engine_kind.title,
      prose(version), prose(bug.diagnosis.title),
      fenced("", bug.target.build.empty() ? version : version + " " + bug.target.build),
      fenced("sql", print(script)), fenced("console", fmt::format("$ {}", engine_kind.shell.usage)));
  text += expected_and_actual(script, bug.failure) + "## Analysis\n\n";
  if (!bug.diagnosis.blame.empty())
    text += fmt::format("It goes away without `{}`.\n", one_line(bug.diagnosis.blame));
  return text +
         "It fails on a new database, with no extension loaded. No sanitizer is needed to see "
         "it.\n\nFound by emifuzz.\n";
}

}  // namespace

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
