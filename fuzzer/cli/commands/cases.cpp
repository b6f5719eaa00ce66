#include <utility>

#include <fmt/format.h>

#include "corpus/errors.h"
#include "fuzzer/campaign/usage.h"
#include "fuzzer/cli/commands/commands.h"
#include "fuzzer/report/words.h"

namespace emifuzz::fuzzer::cli {
namespace {

using triage::CaseResult;
using triage::CaseStatus;

std::string typed_target_options(const Options& options, const oracles::System& system) {
  std::string text = " --target " + report::shell_word(options.target);
  for (const oracles::Option* option : system.options) {
    if (!options.declared.contains(option->name)) continue;
    for (const std::string& value : options.declared.at(option->name)) {
      text += fmt::format(" {}", option->name);
      if (option->takes == oracles::Option::Takes::nothing) continue;
      text += value.starts_with('-') ? '=' : ' ';
      text += option->role == oracles::Option::Role::server ? option->value_name : report::shell_word(value);
    }
  }
  if (!options.relations.empty())
    text += " --relations " + report::shell_word(report::join(options.relations, ","));
  if (options.strength) text += fmt::format(" --strength {}", *options.strength);
  if (options.model) text += " --model " + report::shell_word(*options.model);
  if (options.depth) text += fmt::format(" --depth {}", *options.depth);
  // `reduce` stops at the first failure, so any number will do that takes it as far as the time took this
  // check.
  if (options.variants || (options.cpu_time && system.checks_until_stopped))
    text += fmt::format(" --variants {}", options.variants.value_or(kMaxVariants));
  if (options.seed) text += fmt::format(" --seed {}", *options.seed);
  return text;
}

/// A pass counts only if enough of the file went through a relation.
void require_checked(double least_percent, CaseResult& result) {
  const std::size_t checked = result.report.checked;
  const std::size_t all = checked + result.report.unchecked.size();
  if (result.status != CaseStatus::passes ||
      100 * static_cast<double>(checked) >= least_percent * static_cast<double>(all))
    return;
  result.status = CaseStatus::cannot_tell;
  result.reason = fmt::format("{}: only {} of {} went through a relation, and --min-checked asks for {}%",
                              result.name, report::number(checked), report::number(all), least_percent);
}

ExitStatus check_files(const Context& context) {
  const Options& options = context.options;
  const oracles::System& system = context.system_named(options.target);
  if (options.inputs.empty()) throw corpus::BadInput("FILE is required; see `emifuzz check --help`");
  const std::optional<double> cpu_seconds =
      options.cpu_time ? std::optional(parse_duration(*options.cpu_time)) : std::nullopt;
  const oracles::Domain domain = system.open(context.domain_options(system));
  report::Checks checks{.target_options = typed_target_options(options, system), .all = options.all};
  for (const std::string& path : options.inputs) {
    const std::string progress =
        fmt::format("checking {} ({} of {})", path, checks.results.size() + 1, options.inputs.size());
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
          now + ((*cpu_seconds - now) / static_cast<double>(options.inputs.size() - checks.results.size()));
      checking.should_stop = [end] { return campaign::cpu_seconds_with_descendants() >= end; };
    }
    CaseResult result{.name = path, .target = domain.target};
    try {
      result = triage::check_case(domain, read_case(path), checking);
    } catch (const corpus::BadInput& error) {
      result.reason = error.what();
    }
    require_checked(options.min_checked.value_or(0), result);
    add_result(context, checks.results, std::move(result));
  }
  context.print(checks);
  return status_of(checks.results, any_is(checks.results, CaseStatus::cannot_tell));
}

}  // namespace

ExitStatus check(const Context& context) {
  // The name of a target has neither a dot nor a slash, so such a word is the first file.
  if (context.options.target.find_first_of("./") == std::string::npos) return check_files(context);
  Options options = context.options;
  options.inputs.insert(options.inputs.begin(), std::exchange(options.target, ""));
  const Context with_file{options, context.systems, context.console};
  try {
    options.target = with_file.system_of_file(options.inputs.front()).name;
  } catch (const corpus::BadInput&) {
    throw corpus::BadInput(
        fmt::format("{0}: its name does not tell the language; write `emifuzz check TARGET {0}`",
                    options.inputs.front()));
  }
  return check_files(with_file);
}

ExitStatus mutate(const Context& context) {
  const Options& options = context.options;
  const corpus::Path path = options.inputs.front();
  const oracles::Case source = read_case(path);
  const oracles::System& system = context.system_of_file(path);
  const oracles::Domain domain = system.open(context.domain_options(system));
  oracles::Variants variants =
      domain.checker->variants(domain.checker->load(source), options.count, options.seed.value_or(0));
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
