#include "oracles/c/workbench.h"

#include <algorithm>

#include <fmt/core.h>

#include "targets/unavailable.h"

namespace emifuzz::oracles::c {
namespace {

using targets::process::Ending;

std::vector<Words> flag_sets_of(const DomainOptions& options) {
  if (options.flag_sets.empty()) return {{"-O0"}, {"-O1"}, {"-O2"}, {"-O3"}, {"-Os"}};
  for (const Words& flags : options.flag_sets)
    if (cc::meaning_of(flags) != cc::meaning_of(options.flag_sets.front()))
      throw targets::Unavailable(
          "the sets of flags differ in what a program means (-D, -std and the like); put such flags in --cc");
  return options.flag_sets;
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
    : compiler(options.compiler.empty() ? "cc" : options.compiler, sandbox),
      flag_sets(flag_sets_of(options)),
      reference(targets::process::concatenate(compiler.command(), flag_sets.front()), sandbox) {
  refuse_lax_flags(compiler.command());
  std::ranges::for_each(flag_sets, refuse_lax_flags);
  const auto is_wanted = [&](std::string_view name) {
    return options.relations.empty() || std::ranges::count(options.relations, name) != 0;
  };
  judges_source = is_wanted(kReferenceRelation);
  for (const lang::Mutator* mutator : lang::all_mutators())
    if (is_wanted(mutator->name)) mutators.push_back(mutator);
}

lang::Parsed Setup::parse(std::string text) const {
  return lang::parse(std::move(text), {reference.compiler().command().front(), reference.language_flags()});
}

Behaviour Behaviour::of(targets::process::Result result) {
  // How far a program got before we stopped it is chance.
  if (result.ending != Ending::exited && result.ending != Ending::signalled) return {result.ending};
  return {result.ending, result.code, std::move(result.out)};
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

cc::Build Workbench::compile(std::string_view text, const cc::Job& job) const {
  sandbox.write(cc::kSourceFile, text);
  return setup.compiler.build(sandbox, job);
}

Trial Workbench::attempt(std::string_view text, const cc::Job& job, double run_seconds) const {
  Trial trial{compile(text, job)};
  if (trial.build.ok()) trial.behaviour = Behaviour::of(cc::run_program(sandbox, run_seconds));
  return trial;
}

}  // namespace emifuzz::oracles::c
