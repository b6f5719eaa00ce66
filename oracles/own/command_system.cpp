#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include <fmt/format.h>
#include <llvm/Support/MemoryBuffer.h>

#include "oracles/markdown.h"
#include "oracles/own/commands.h"
#include "targets/cpu_time.h"
#include "targets/process/sandbox.h"

namespace emifuzz::oracles::own {
namespace {

Report measure_children(const std::function<Report()>& check) {
  const double before = targets::children_cpu_seconds();
  Report report = check();
  report.target_cpu_seconds = targets::children_cpu_seconds() - before;
  return report;
}

Domain open_commands(const DomainOptions& options) {
  return open_domain(options, {"command", "line", "as the spec says"}, measure_children, command_runner());
}

Sides sides_of(const Failure& failure) {
  if (!mutators::config::is_instance(failure.repro)) return {};
  const Spec spec = mutators::config::parse_spec(failure.repro);
  const Spec::Instance& instance = spec.instance.value();
  const Spec::Relation& relation = spec.relations[instance.relation];
  Sides sides{shell_lines(spec, relation.source, instance.values)};
  for (const Spec::Side& side : relation.follow_ups)
    sides.follow_up += shell_lines(spec, side, instance.values);
  return sides;
}

/// Returns the file from which this instance could have been drawn, if its folder still has one.
std::vector<std::string> spec_file_of(const Spec& spec) {
  const mutators::config::Values& values = spec.instance.value().values;
  for (const Spec::Variable& variable : spec.variables) {
    const mutators::config::Value& value = values.at(variable.name);
    if (variable.listed.empty() ? !value.number() : std::ranges::count(variable.listed, value) == 0)
      return {};
  }
  std::error_code ignored;
  for (const auto& entry :
       std::filesystem::directory_iterator(values.find(Spec::kFolder)->second.text, ignored)) {
    if (!is_spec_name(entry.path().native()) || !entry.is_regular_file(ignored)) continue;
    const auto file = llvm::MemoryBuffer::getFile(entry.path().native());
    if (file && (*file)->getBuffer().rtrim() == llvm::StringRef(spec.text).rtrim()) return {entry.path()};
  }
  return {};
}

std::vector<Action> commands_in(const DomainOptions& /*stored*/, std::string_view text) try {
  if (text.empty()) return {};
  if (!mutators::config::is_instance(text))
    return {{fmt::format("run the commands of this spec:\n{}", text)}};
  const Sides sides = sides_of({.repro = std::string(text)});
  return {{"run these commands:\n" + llvm::StringRef(sides.source + sides.follow_up).rtrim().str(),
           spec_file_of(mutators::config::parse_spec(text))}};
} catch (const std::invalid_argument&) {
  return {};  // The check refuses such a case.
}

std::string markdown(const BugReport& bug) {
  const Failure& failure = bug.failure;
  const Sides sides = sides_of(failure);
  return fmt::format(
      "# {}\n\n## Test case\n\nThe source, in an empty folder:\n\n{}\nEach follow-up, likewise:\n\n{}\n"
      "## Expected result\n\n{}\n## Actual result\n\n{}\nFound by emifuzz.\n",
      prose(bug.diagnosis.title), fenced("sh", sides.source), fenced("sh", sides.follow_up),
      fenced("", failure.expected), fenced("", failure.actual));
}

std::vector<HealthCheck> examine(const DomainOptions& /*options*/) {
  return {{"sandbox", true, targets::process::Sandbox().describe()}};
}

Report self_test(const DomainOptions& /*options*/) {
  const Case planted{"self-test.toml",
                     "[[relations]]\nname = 'planted'\nsource = ['echo', '1']\nfollow-up = ['echo', "
                     "'2']\nexpect = 'equal'\n"};
  return open_commands({}).checker->check(planted, {});
}

}  // namespace

System command_system() {
  return {.name = "command",
          .extension = ".toml",
          .max_case_bytes = 256 << 10,
          .stuck_cpu_seconds = 10,
          .exports = {{"markdown", "report.md", markdown}},
          .open = open_commands,
          .examine = examine,
          .sides = sides_of,
          .self_test = self_test,
          .syntax = {"#", "true false", /*has_escapes=*/true},
          .default_search = "blind",
          .actions = commands_in};
}

}  // namespace emifuzz::oracles::own
