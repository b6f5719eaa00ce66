#include <fmt/core.h>

#include "corpus/errors.h"
#include "fuzzer/cli/commands.h"
#include "fuzzer/cli/trials.h"
#include "fuzzer/report/words.h"

namespace emifuzz::fuzzer::cli {
namespace {

using triage::Answer;
using triage::Trial;

std::string typed_target_options(const Options& options) {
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

}  // namespace

ExitStatus check(const Context& context) {
  const Options& options = context.options;
  const oracles::System& system = context.system_named(options.target);
  const std::unique_ptr<oracles::Domain> domain = system.open(context.domain_options(system));
  report::Checks checks{.target_options = typed_target_options(options)};
  for (const std::string& path : options.inputs) {
    const std::string progress =
        fmt::format("checking {} ({} of {})", path, checks.trials.size() + 1, options.inputs.size());
    context.console.progress(progress);
    const oracles::CheckOptions checking{
        .effort = oracles::Effort::exhaustive,
        .seed = options.seed.value_or(0),
        .on_progress = [&](int line) {
          context.console.progress(fmt::format("{}, line {}", progress, line));
        }};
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

}  // namespace emifuzz::fuzzer::cli
