#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "corpus/errors.h"
#include "fuzzer/cli/commands/commands.h"
#include "fuzzer/report/words.h"
#include "fuzzer/triage/records.h"

namespace emifuzz::fuzzer::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEveryFormat = "all";
constexpr std::string_view kRegressionFormat = "regression";

std::optional<triage::Group> group_of(const corpus::StoredFinding& stored) {
  const std::optional<corpus::Path> root = corpus::root_of(stored.folder);
  if (!root || stored.finding.stage != corpus::Stage::reduced) return std::nullopt;
  triage::Overview overview = triage::survey(*root);
  for (triage::Group& group : overview.groups)
    if (group.id == stored.finding.group) return std::move(group);
  return std::nullopt;
}

/// Returns the options that `replay` takes from a finding, as they would be typed.
std::vector<std::string> recorded_options(const oracles::System& system, const corpus::Finding& finding) {
  const oracles::DomainOptions options =
      triage::replay_options(system, finding.target, finding.evidence.flags, {});
  std::vector<std::string> words;
  const auto add = [&](const oracles::Option* option, const std::string& value) {
    if (option != nullptr && !value.empty()) words.insert(words.end(), {std::string(option->name), value});
  };
  add(system.option_for(oracles::Option::Role::release), options.release.value_or(""));
  for (const oracles::Argument& argument : options.arguments) add(argument.option, argument.value);
  add(system.option_for(oracles::Option::Role::flags), targets::process::shell_line(finding.evidence.flags));
  return words;
}

/// An export runs nothing, but its commands and scripts name the place where the finding says that it was
/// found.
void warn_of_commands(const Context& context, const oracles::System& system,
                      const corpus::StoredFinding& stored) {
  const corpus::Finding& finding = stored.finding;
  oracles::DomainOptions named = triage::replay_options(system, finding.target, finding.evidence.flags, {});
  named.release = finding.target.location;
  if (const triage::Actions actions = triage::untrusted_actions(system, stored, named); !actions.empty())
    context.console.complain(
        fmt::format("{}: is not known to be yours, so read the export before you run it. It may\n  {}",
                    finding.id, report::join(actions, "\n  ")));
}

report::Files::Entry render(const oracles::ExportFormat& format, const oracles::BugReport& bug,
                            const corpus::Path& folder) {
  report::Files::Entry entry{std::string(format.name), format.render(bug)};
  if (folder.empty()) return entry;
  entry.path = folder / format.file_name;
  corpus::make_folder(folder);
  corpus::write_file(*entry.path, entry.text);
  if (entry.text.starts_with("#!"))
    fs::permissions(*entry.path, fs::perms::owner_exec | fs::perms::group_exec, fs::perm_options::add);
  return entry;
}

/// Writes a copy that is fit for a repository: small, with its report, and without local paths.
report::Files::Entry export_regression(corpus::Finding finding, const oracles::System& system,
                                       const corpus::Path& root) {
  finding.target.location.clear();
  // The options that every target has name its files. Any other says which machine it is for.
  for (const auto& [key, empty] : corpus::Target().options) finding.target.options[key] = empty;
  finding.first_case = finding.evidence.source;
  // The blocks are those of one binary, which whoever has the copy will seldom have.
  finding.clues.binary.clear();
  finding.clues.blocks.clear();
  const corpus::Path folder = corpus::add_finding(root, finding);
  render(system.exports.front(), triage::bug_report_of(finding), folder);
  return {std::string(kRegressionFormat), finding.evidence.repro, folder};
}

}  // namespace

triage::Overview survey_and_complain(const Context& context, const corpus::Path& root) {
  triage::Overview overview = triage::survey(root);
  for (const std::string& error : overview.errors) context.console.complain(error);
  return overview;
}

ExitStatus findings(const Context& context) {
  const report::Listing listing{survey_and_complain(context, context.options.out), context.options.all};
  context.print(listing);
  return listing.overview.errors.empty() ? ExitStatus::nothing_found : ExitStatus::unusable;
}

ExitStatus show(const Context& context) {
  const corpus::StoredFinding stored = context.find_finding(context.options.inputs.front());
  const oracles::System& system = context.system_named(stored.finding.target.name);
  context.print(report::Explanation{
      stored, group_of(stored), system.sides(triage::failure_of(stored.finding)),
      recorded_options(system, stored.finding), triage::untrusted_in_replay(system, stored, {})});
  return ExitStatus::nothing_found;
}

ExitStatus export_finding(const Context& context) {
  const Options& options = context.options;
  const corpus::StoredFinding stored = context.find_finding(options.inputs.front());
  const corpus::Finding& finding = stored.finding;
  const bool wants_all = options.format == kEveryFormat;
  if (options.to.empty() && (wants_all || options.format == kRegressionFormat))
    throw corpus::BadInput(
        fmt::format("--format {} writes several files; name a folder with --to", options.format));
  if (finding.stage != corpus::Stage::reduced)
    context.console.complain(fmt::format("{} is {}, not reduced", finding.id, name_of(finding.stage)));

  const oracles::System& system = context.system_named(finding.target.name);
  if (options.format != kRegressionFormat) warn_of_commands(context, system, stored);
  report::Files files;
  if (options.format == kRegressionFormat)
    files.entries.push_back(export_regression(finding, system, options.to));
  std::vector<std::string> names;
  for (const oracles::ExportFormat& format : system.exports) {
    names.emplace_back(format.name);
    if (!wants_all && format.name != options.format) continue;
    try {
      files.entries.push_back(render(format, triage::bug_report_of(finding), options.to));
    } catch (const std::invalid_argument& error) {
      const std::string message =
          fmt::format("{}: cannot be exported as {}: {}", finding.id, format.name, error.what());
      if (!wants_all) throw corpus::BadInput(message);
      context.console.complain(message);
    }
  }
  if (files.entries.empty()) {
    names.insert(names.end(), {std::string(kRegressionFormat), std::string(kEveryFormat)});
    throw corpus::BadInput(fmt::format("{} has no format '{}'{}; it has: {}", finding.target.name,
                                       options.format, report::suggestion(options.format, names),
                                       report::join(names, ", ")));
  }
  context.print(files);
  return ExitStatus::nothing_found;
}

}  // namespace emifuzz::fuzzer::cli
