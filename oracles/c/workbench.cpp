#include "oracles/c/workbench.h"

#include <algorithm>

#include <fmt/core.h>

#include "mutators/c/analysis/hazards.h"
#include "targets/cc/options.h"
#include "targets/cc/training.h"
#include "targets/unavailable.h"

namespace emifuzz::oracles::c {
namespace {

using targets::process::concatenate;
using targets::process::Ending;

constexpr const char* kSecondFile = "second.c";
constexpr double kTrainingSeconds = 4;

std::vector<Words> flag_sets_of(const DomainOptions& options) {
  if (options.flag_sets.empty()) return {{"-O0"}, {"-O1"}, {"-O2"}, {"-O3"}, {"-Os"}};
  std::vector<Words> sets;
  for (const Words& flags : options.flag_sets) {
    if (cc::meaning_of(flags) != cc::meaning_of(options.flag_sets.front()))
      throw targets::Unavailable(
          "the sets of flags differ in what a program means (-D, -std and the like); put such flags in --cc");
    sets.push_back(cc::anchored(flags));
  }
  return sets;
}

/// Writes the lines of `text` to the one or two files that they belong to. Each keeps its number.
Words write_sources(Sandbox& sandbox, const std::string& text) {
  if (text.find(lang::kBeginFile) == std::string::npos) {
    sandbox.write(cc::kSourceFile, text);
    return {};
  }
  std::string first;
  std::string second;
  bool is_in_second = false;
  for (const std::string_view line : targets::process::lines_of(text)) {
    is_in_second = line.starts_with(lang::kBeginFile) || (is_in_second && !line.starts_with(lang::kEndFile));
    first.append(is_in_second ? "" : line).append("\n");
    second.append(is_in_second ? line : "").append("\n");
  }
  sandbox.write(cc::kSourceFile, first);
  sandbox.write(kSecondFile, second);
  return {kSecondFile};
}

/// A flag that gives up the language's rules would make any difference a false alarm.
void refuse_lax_flags(const Words& flags) {
  for (const std::string& flag : flags)
    if (flag == "-Ofast" || flag == "-ffast-math" || flag == "-funsafe-math-optimizations")
      throw targets::Unavailable(flag +
                                 " lets the compiler change results, so nothing can be checked with it");
}

}  // namespace

Setup::Setup(const DomainOptions& options, Sandbox& sandbox)
    : compiler(options.compiler.empty() ? "cc" : options.compiler, sandbox, options.runner),
      flag_sets(flag_sets_of(options)),
      abi(cc::probe_abi(compiler, flag_sets.front(), sandbox)),
      reference(concatenate(concatenate(compiler.command(), flag_sets.front()), abi.reference_flags),
                sandbox),
      depth(options.depth) {
  for (const ProgramInput& input : options.inputs) runs.push_back({input.arguments, input.standard_input});
  refuse_lax_flags(compiler.command());
  if (options.strength > 0) use_configurations(options, sandbox);
  std::ranges::for_each(flag_sets, refuse_lax_flags);
  const auto is_wanted = [&](std::string_view name) { return is_selected({name}, options); };
  judges_time = is_selected({.name = kSlowdownRelation, .is_opt_in = true}, options);
  judges_source = is_wanted(kReferenceRelation);
  judges_profile = is_wanted(kProfileRelation) && compiler.family() != cc::Family::other;
  for (const lang::Mutator* mutator : lang::all_mutators())
    if (is_wanted(mutator->name)) mutators.push_back(mutator);
}

void Setup::use_configurations(const DomainOptions& options, Sandbox& sandbox) {
  const std::string family = compiler.version().substr(0, compiler.version().find(' '));
  configurations.emplace(options, family, [&](const std::vector<std::string>& values) {
    std::vector<Words> sets;
    for (const std::string& value : values) {
      sets.push_back(targets::process::split_words(value));
      if (!cc::meaning_of(sets.back()).empty())
        throw targets::Unavailable("the model's '" + value +
                                   "' changes what a program means; put such flags in --cc");
    }
    return cc::are_usable(sets, compiler, sandbox);
  });
  flag_sets.assign(configurations->array().rows.size(), {});
  for (std::size_t row = 0; row < flag_sets.size(); ++row)
    for (const std::string& value : configurations->values_of(row))
      flag_sets[row] = concatenate(flag_sets[row], targets::process::split_words(value));
}

lang::Parsed Setup::parse(std::string text) const {
  lang::Parsed parsed =
      lang::parse(std::move(text), {reference.compiler().command().front(), reference.language_flags()});
  if (parsed.program && abi.is_foreign)
    std::ranges::copy(lang::find_portability_hazards(*parsed.program),
                      std::back_inserter(parsed.program->hazards));
  return parsed;
}

Behaviour Behaviour::of(targets::process::Result result) {
  // How far a program got before we stopped it is chance.
  if (result.ending != Ending::exited && result.ending != Ending::signalled) return {result.ending};
  return {result.ending, result.code, std::move(result.out)};
}

Behaviour Behaviour::of(const std::string& program,
                        const std::function<targets::process::Result(const lang::Run&)>& run) {
  const std::vector<lang::Run> runs = lang::runs_of(program);
  std::string earlier;
  for (std::size_t index = 0;; ++index) {
    Behaviour behaviour = of(run(runs[index]));
    if (index + 1 == runs.size() || !behaviour.exited()) {
      behaviour.output.insert(0, earlier);
      return behaviour;
    }
    earlier += behaviour.output + fmt::format("[end of run {}, status {}]\n", index + 1, behaviour.code);
  }
}

std::string Behaviour::describe() const {
  constexpr std::size_t kLongest = 4096;
  std::string text = output.substr(0, kLongest);
  if (output.size() > kLongest) text += fmt::format("\n[{} more bytes]", output.size() - kLongest);
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  switch (ending) {
    case Ending::exited: return code == 0 ? text : text + fmt::format("[exit status {}]\n", code);
    case Ending::signalled: return text + fmt::format("[killed by signal {}]\n", code);
    case Ending::too_much_output: return "[prints without end]\n";
    default: return "[does not end]\n";
  }
}

cc::Build Workbench::compile(const std::string& text, const cc::Job& job) const {
  cc::Job whole = job;
  if (job.links) {
    whole.inputs = concatenate(write_sources(sandbox, text), job.inputs);
  } else {
    sandbox.write(cc::kSourceFile, text);
  }
  if (!job.links || std::ranges::count(job.flags, cc::kProfileUse) == 0)
    return job.wants_features && tracer != nullptr ? tracer->build(setup.compiler, whole)
                                                   : setup.compiler.build(sandbox, whole);
  whole.wants_features = false;
  // The other runs then meet code that was tuned for something else.
  return cc::build_with_profile(setup.compiler, sandbox, whole, [&] {
    const lang::Run first = lang::runs_of(text).front();
    setup.compiler.run(sandbox, kTrainingSeconds, first.arguments, first.input);
  });
}

Trial Workbench::attempt(const std::string& text, const cc::Job& job, double run_seconds) const {
  Trial trial{compile(text, job)};
  if (trial.build.ok()) trial.behaviour = observe(setup.compiler, text, run_seconds);
  return trial;
}

Behaviour Workbench::observe(const cc::Compiler& builder, const std::string& text, double run_seconds,
                             std::optional<std::size_t> piece) const {
  return Behaviour::of(text, [&](const lang::Run& run) {
    return builder.run(sandbox, run_seconds,
                       concatenate(run.arguments, piece ? Words{std::to_string(*piece)} : Words{}),
                       run.input);
  });
}

}  // namespace emifuzz::oracles::c
