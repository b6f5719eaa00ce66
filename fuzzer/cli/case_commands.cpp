#include <algorithm>

#include <fmt/core.h>

#include "corpus/campaign_folder.h"
#include "corpus/errors.h"
#include "fuzzer/cli/commands.h"
#include "fuzzer/report/words.h"
#include "fuzzer/triage/records.h"

namespace emifuzz::fuzzer::cli {
namespace {

using triage::Answer;
using triage::Replayable;
using triage::Replayer;
using triage::Trial;

bool any_is(const std::vector<Trial>& trials, Answer answer) {
  return std::any_of(trials.begin(), trials.end(),
                     [&](const Trial& trial) { return trial.answer == answer; });
}

/// A failure outweighs all else.
ExitStatus status_of(const std::vector<Trial>& trials, bool is_incomplete) {
  if (any_is(trials, Answer::fails)) return ExitStatus::found;
  if (any_is(trials, Answer::tool_error)) return ExitStatus::broken;
  return is_incomplete || !any_is(trials, Answer::passes) ? ExitStatus::unusable : ExitStatus::nothing_found;
}

void add_trial(const Context& context, std::vector<Trial>& trials, Trial trial) {
  if (!trial.reason.empty()) context.console.complain(trial.reason);
  trials.push_back(std::move(trial));
}

std::string typed_target_options(const Options& options) {
  std::string text;
  for (const std::string& library : options.libraries) text += " --lib " + report::shell_word(library);
  for (const std::string& compiler : options.compilers) text += " --cc " + report::shell_word(compiler);
  if (options.dsn) text += " --dsn DSN";
  if (options.runner) text += " --runner " + report::shell_word(*options.runner);
  for (const std::string& flag : options.language_flags)
    text += " " + report::shell_word(flag.starts_with("-std") ? "-" + flag : flag);
  for (const std::string& words : options.arguments) text += " --args " + report::shell_word(words);
  for (const std::string& file : options.standard_inputs) text += " --stdin " + report::shell_word(file);
  for (const std::string& flags : options.flags) text += " --flags=" + report::shell_word(flags);
  if (!options.relations.empty())
    text += " --relations " + report::shell_word(report::join(options.relations, ","));
  if (options.strength) text += fmt::format(" --strength {}", *options.strength);
  if (options.database) text += " --db " + report::shell_word(*options.database);
  if (options.model) text += " --model " + report::shell_word(*options.model);
  if (options.depth) text += fmt::format(" --depth {}", *options.depth);
  if (options.seed) text += fmt::format(" --seed {}", *options.seed);
  return text;
}

Replayable replayable_of(const Context& context, const corpus::StoredFinding& stored) {
  const corpus::Finding& finding = stored.finding;
  const oracles::System& system = context.system_named(finding.target.name);
  return {&system,
          context.domain_options(system, triage::options_of(finding)),
          {stored.repro_path(), finding.evidence.repro},
          finding.id,
          finding.title};
}

Replayable find_replayable(const Context& context, const std::string& name) {
  if (!is_plain_file(name)) return replayable_of(context, context.find_finding(name));
  const oracles::System& system = context.system_of_file(name);
  return {&system, context.domain_options(system), read_case(name), name};
}

/// False if something there could not be read.
bool collect_replayables(const Context& context, const std::string& name, std::vector<Replayable>& found) {
  // The findings folder itself stands for the collection around it.
  const corpus::Path root = corpus::is_collection(name)
                                ? corpus::Path(name)
                                : corpus::root_of(corpus::Path(name) / "ID").value_or("");
  if (root.empty() || !std::filesystem::is_directory(name)) {
    found.push_back(find_replayable(context, name));
    return true;
  }
  const triage::Overview overview = survey_and_complain(context, root);
  const auto add = [&](const std::vector<corpus::StoredFinding>& findings) {
    for (const corpus::StoredFinding& stored : findings) {
      const std::string& target = stored.finding.target.name;
      if (context.options.target.empty() ? context.is_meant(context.system_named(target))
                                         : context.options.target == target)
        found.push_back(replayable_of(context, stored));
    }
  };
  const std::size_t before = found.size();
  for (const triage::Group& group : overview.groups) add(group.members);
  if (context.options.all) {
    add(overview.pending);
    add(overview.flaky);
  }
  if (found.size() == before && overview.errors.empty())
    context.console.complain(
        fmt::format("{}: holds no {}finding to replay", name, context.options.all ? "" : "reduced "));
  return overview.errors.empty();
}

}  // namespace

ExitStatus check(const Context& context) {
  const Options& options = context.options;
  const oracles::System& system = context.system_named(options.target);
  const std::unique_ptr<oracles::Domain> domain = system.open(context.domain_options(system));
  report::Checks checks{.target_options = typed_target_options(options)};
  for (const std::string& path : options.inputs) {
    context.console.progress(
        fmt::format("checking {} ({} of {})", path, checks.trials.size() + 1, options.inputs.size()));
    Trial trial{.name = path, .target = domain->target()};
    try {
      trial =
          triage::try_case(*domain, read_case(path), {oracles::Effort::exhaustive, options.seed.value_or(0)});
    } catch (const corpus::BadInput& error) {
      trial.reason = error.what();
    }
    add_trial(context, checks.trials, std::move(trial));
  }
  context.print(checks);
  return status_of(checks.trials, any_is(checks.trials, Answer::cannot_tell));
}

ExitStatus mutate(const Context& context) {
  const Options& options = context.options;
  const corpus::Path path = options.inputs.front();
  const oracles::Case source = read_case(path);
  const oracles::System& system = context.system_of_file(path);
  oracles::Variants variants =
      system.open(context.domain_options(system))->variants(source, options.count, options.seed.value_or(0));
  if (variants.refusal) throw corpus::BadInput(*variants.refusal);
  if (variants.variants.empty())
    throw corpus::BadInput(fmt::format("{}: no transformation applies", source.name));

  report::Files files;
  for (auto& [label, text] : variants.variants) {
    report::Files::Entry entry{std::move(label), std::move(text)};
    if (!options.to.empty()) {
      entry.path = corpus::Path(options.to) / fmt::format("{}.variant-{}{}", path.stem().string(),
                                                          files.entries.size() + 1, system.extension);
      corpus::make_folder(options.to);
      corpus::write_file(*entry.path, entry.text);
    }
    files.entries.push_back(std::move(entry));
  }
  context.print(files);
  return ExitStatus::nothing_found;
}

ExitStatus replay(const Context& context) {
  std::vector<Replayable> replayables;
  bool is_complete = true;
  for (const std::string& name : context.options.inputs) {
    try {
      is_complete = collect_replayables(context, name, replayables) && is_complete;
    } catch (const corpus::BadInput& error) {
      context.console.complain(error.what());
      is_complete = false;
    }
  }
  Replayer replayer;
  report::Replays replays;
  for (const Replayable& replayable : replayables) {
    context.console.progress(
        fmt::format("replaying {} of {}", replays.trials.size() + 1, replayables.size()));
    add_trial(context, replays.trials, replayer.replay(replayable));
  }
  context.print(replays);

  const ExitStatus status = status_of(replays.trials, !is_complete || replayer.missed_a_target());
  if (!context.options.git_bisect || status == ExitStatus::found) return status;
  // git would take any other status for "bad".
  const bool is_good = status == ExitStatus::nothing_found && !any_is(replays.trials, Answer::cannot_tell);
  return is_good ? status : ExitStatus::skip;
}

ExitStatus bisect(const Context& context) {
  const Options& options = context.options;
  if (options.libraries.empty() == options.compilers.empty())
    throw corpus::BadInput("bisect needs the releases to try: either --lib A B C or --cc A B C");
  Replayable replayable = find_replayable(context, options.inputs.front());
  const std::vector<std::string>& releases =
      options.libraries.empty() ? options.compilers : options.libraries;
  Replayer replayer;
  std::vector<Trial> trials;
  for (const std::string& release : releases) {
    context.console.progress(fmt::format("trying {} of {}: {}", trials.size() + 1, releases.size(), release));
    if (options.libraries.empty()) {
      replayable.options.compiler = anchored_compiler(release);
    } else {
      replayable.options.library = anchored_library(release);
    }
    Trial trial = replayer.replay(replayable);
    if (!trial.reason.empty())
      context.console.complain(fmt::format("{}: {}", trial.target.version, trial.reason));
    trials.push_back(std::move(trial));
  }
  const triage::History history = triage::trace_history(std::move(trials));
  context.print(history);
  return status_of(history.trials, replayer.missed_a_target());
}

}  // namespace emifuzz::fuzzer::cli
