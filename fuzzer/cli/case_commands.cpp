#include <fmt/core.h>

#include "corpus/errors.h"
#include "fuzzer/campaign/usage.h"
#include "fuzzer/cli/commands.h"
#include "fuzzer/cli/trials.h"
#include "fuzzer/report/words.h"

namespace emifuzz::fuzzer::cli {
namespace {

using triage::Answer;
using triage::Trial;

std::string typed_target_options(const Options& options, const oracles::System& system) {
  std::string text = " --target " + report::shell_word(options.target);
  for (const std::string& library : options.libraries)
    text += " " + options.library_option + " " + report::shell_word(library);
  for (const std::string& compiler : options.compilers) text += " --cc " + report::shell_word(compiler);
  if (options.dsn) text += " --dsn DSN";
  if (options.runner) text += " --runner " + report::shell_word(*options.runner);
  for (const std::string& flag : options.language_flags)
    text += " " + report::shell_word(flag.starts_with("-std") ? "-" + flag : flag);
  for (const std::string& words : options.arguments) text += " --args " + report::shell_word(words);
  for (const std::string& file : options.standard_inputs) text += " --stdin " + report::shell_word(file);
  for (const std::string& file : options.with) text += " --with " + report::shell_word(file);
  if (options.project) text += " --project " + report::shell_word(*options.project);
  for (const std::string& flags : options.link_flags) text += " --link=" + report::shell_word(flags);
  for (const std::string& path : options.data) text += " --data " + report::shell_word(path);
  for (const std::string& name : options.waivers) text += " --waive " + report::shell_word(name);
  if (options.compile_only) text += " --compile-only";
  for (const std::string& flags : options.flags) text += " --flags=" + report::shell_word(flags);
  if (!options.relations.empty())
    text += " --relations " + report::shell_word(report::join(options.relations, ","));
  if (options.strength) text += fmt::format(" --strength {}", *options.strength);
  if (options.database) text += " --db " + report::shell_word(*options.database);
  if (options.model) text += " --model " + report::shell_word(*options.model);
  if (options.depth) text += fmt::format(" --depth {}", *options.depth);
  // `reduce` stops at the first failure, so any number will do that takes it as far as the time took this
  // check.
  if (options.variants || (options.cpu_time && system.is_compiler()))
    text += fmt::format(" --variants {}", options.variants.value_or(kMaxVariants));
  if (options.seed) text += fmt::format(" --seed {}", *options.seed);
  return text;
}

}  // namespace

ExitStatus check(const Context& context) {
  const Options& options = context.options;
  const oracles::System& system = context.system_named(options.target);
  const std::optional<double> cpu_seconds =
      options.cpu_time ? std::optional(parse_duration(*options.cpu_time)) : std::nullopt;
  const std::unique_ptr<oracles::Domain> domain = system.open(context.domain_options(system));
  report::Checks checks{.target_options = typed_target_options(options, system)};
  for (const std::string& path : options.inputs) {
    const std::string progress =
        fmt::format("checking {} ({} of {})", path, checks.trials.size() + 1, options.inputs.size());
    context.console.progress(progress);
    oracles::CheckOptions checking{
        .effort = oracles::Effort::exhaustive,
        .seed = options.seed.value_or(0),
        .on_progress =
            [&](int line) { context.console.progress(fmt::format("{}, line {}", progress, line)); },
        .variants = options.variants,
        .jobs = context.jobs()};
    if (cpu_seconds) {
      // Each file gets an equal share of what is left.
      const double now = campaign::cpu_seconds_with_descendants();
      const double end =
          now + ((*cpu_seconds - now) / static_cast<double>(options.inputs.size() - checks.trials.size()));
      checking.should_stop = [end] { return campaign::cpu_seconds_with_descendants() >= end; };
    }
    Trial trial{.name = path, .target = domain->target()};
    try {
      trial = triage::try_case(*domain, read_case(path), checking);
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
  const std::unique_ptr<oracles::Domain> domain = system.open(context.domain_options(system));
  oracles::Variants variants =
      domain->variants(domain->load(source), options.count, options.seed.value_or(0));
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

}  // namespace emifuzz::fuzzer::cli
