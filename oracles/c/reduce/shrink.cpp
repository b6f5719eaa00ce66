#include "oracles/c/reduce/shrink.h"

#include <algorithm>
#include <utility>

#include "oracles/c/bundle.h"
#include "oracles/c/check/judge.h"
#include "oracles/c/check/slowdown.h"
#include "oracles/c/reduce/passes.h"
#include "oracles/c/search.h"

namespace emifuzz::oracles::c {
namespace {

constexpr double kRunSeconds = 2;
constexpr std::size_t kTwinCandidates = 24;
constexpr std::size_t kTwinTries = 6;
/// Heavier sources are better left apart, where a cut costs the build of only one of them.
constexpr std::size_t kHeaviestJoin = 250'000;
/// At first each source of a project gets only its most promising cuts.
constexpr std::size_t kFirstMissLimit = 6;
constexpr std::size_t kLastMissLimit = 2000;

/// Returns the same failure with as few of its steps as still show it.
Failure drop_steps(const Executor& executor, Failure failure, const ShrinkOptions& options,
                   double run_seconds) {
  std::vector<Step> steps = steps_of(failure.steps);
  const Project project = Project::from_text(failure.repro);
  const lang::Parsed source = steps.empty()
                                  ? lang::Parsed{}
                                  : executor.setup.parse(Project::from_text(failure.source).text(), project);
  if (!source.program || lang::Rewritten(*source.program, steps).text() != project.text()) return failure;
  steps = minimise(std::move(steps), options.should_stop, [&](const std::vector<Step>& fewer) {
    const Project smaller = project.with_text(lang::Rewritten(*source.program, fewer).text());
    if (!fails_like(failure, executor.execute(smaller, {.flags = failure.flags}, run_seconds))) return false;
    failure.repro = smaller.to_text();
    return true;
  });
  failure.steps = lines_of(steps);
  // Without any step, a variant of a variant is still no source.
  if (!steps.empty() || failure.source == failure.twin) failure.relation = Side::relation_of(steps);
  return failure;
}

/// Returns the same failure with as few of its flags as still show it, and with the lowest instruction set.
/// The level of optimisation stays, as do the flags that say what the program means.
Failure drop_flags(const Executor& executor, Failure failure, const ShrinkOptions& options,
                   double run_seconds) {
  const Project project = Project::from_text(failure.repro);
  const auto adopt = [&](Words flags) {
    if (!fails_like(failure, executor.execute(project, {.flags = flags}, run_seconds))) return false;
    // One flag may keep another from changing what programs mean. A replay would refuse that one alone.
    if (!executor.setup.is_usable(flags, project.is_compile_only, executor.sandbox)) return false;
    // One of the flags may have taken a freedom from the compiler, without which the difference is allowed.
    const std::optional<Failure> judged = judge(executor, project, flags).failure;
    if (!judged || judged->kind != failure.kind) return false;
    failure.flags = std::move(flags);
    failure.actual = judged->actual;
    return true;
  };
  const auto drop = [&] {
    const Words all = failure.flags;
    std::vector<Words> optional = cc::options_in(all);
    std::erase_if(optional, [](const Words& option) {
      return option.front().starts_with("-O") || !cc::meaning_of(option).empty();
    });
    minimise(optional, options.should_stop, [&](const std::vector<Words>& kept) {
      std::vector<Words> dropped = optional;
      std::erase_if(dropped, [&](const Words& option) { return is_among(option, kept); });
      return adopt(cc::without_options(all, dropped));
    });
  };
  drop();
  for (Words& lower :
       executor.setup.flag_choice.with_lower_instruction_sets(failure.flags, executor.sandbox)) {
    if (options.should_stop()) break;
    if (!adopt(std::move(lower))) continue;
    drop();
    break;
  }
  return failure;
}

/// Gives a reduced failure the nearest variant that is compiled correctly.
void find_twin(const Executor& executor, Failure& failure) {
  const ParsedProject parsed = executor.setup.parse_project(Project::from_text(failure.repro));
  if (parsed.refusal) return;
  const Project& project = parsed.project;
  std::vector<Side> variants = near_variants(
      executor, parsed,
      project.is_compile_only ? Profile()
                              : take_profiles(executor, parsed, lang::ProbeDepth::statements).front(),
      kTwinCandidates);
  std::ranges::sort(variants, {}, [](const Side& side) { return std::pair(side.text.size(), side.text); });
  Bundle bundle{project, {}, parsed.first().own_names};
  for (const Side& variant : variants) bundle.texts.push_back(variant.text);
  const Behaviours screened = failure.kind == FailureKind::wrong_result && !variants.empty()
                                  ? run_on_target(executor, bundle, failure.flags, 0.2)
                                  : std::nullopt;
  std::size_t tries = 0;
  for (std::size_t index = 0; index < variants.size() && tries < kTwinTries; ++index) {
    if (screened && (*screened)[index].describe() != failure.expected) continue;
    ++tries;
    const Project twin = project.with_text(lang::format(variants[index].text));
    if (!is_right(failure, executor.execute(twin, {.flags = failure.flags, .cpu_seconds = 3}, kRunSeconds)))
      continue;
    failure.twin = twin.to_text();
    failure.steps = lines_of(variants[index].steps);
    return;
  }
}

/// Cuts the sources of a project until they can be joined, or until nothing more can be cut.
void reduce_sources(Reduction& reduction) {
  for (std::size_t miss_limit = kFirstMissLimit; !reduction.should_stop();) {
    bool has_cut = drop_dead_code(reduction);
    if (reduction.current().sources.size() == 1) return;
    const bool is_last_turn = miss_limit > kLastMissLimit;
    if ((is_last_turn || weight_of(reduction.current()) <= kHeaviestJoin) && join_sources(reduction)) return;
    if (is_last_turn) return;
    for (std::size_t left = reduction.current().sources.size(); left > 0; --left, reduction.rotate_sources())
      has_cut |= cut_source(reduction, miss_limit);
    if (!has_cut) miss_limit *= 4;
  }
}

/// Tells whether the failure stands without the assumption that the program is as it was generated.
bool fails_without_generated_mark(Reduction& reduction) {
  Project project = reduction.current();
  project.is_generated = false;
  return reduction.confirm(project);
}

Failure reduce_program(const Executor& executor, const Failure& failure, const ShrinkOptions& options) {
  Reduction reduction(executor, failure, options);
  if (reduction.current().is_generated && !fails_without_generated_mark(reduction)) {
    // Any other cut could bring in what the generator kept out, and nothing would then tell.
    drop_dead_code(reduction);
  } else {
    drop_inputs(reduction);
    preprocess(reduction);
    if (reduction.current().sources.size() > 1) reduce_sources(reduction);
    if (!options.should_stop() && reduction.current().to_text() != failure.repro) reduction.refit_test();
    if (reduction.current().sources.size() == 1) {
      cut_source(reduction);
      if (absorb_headers(reduction)) cut_source(reduction);
    }
    drop_inputs(reduction);
  }
  reduction.checkpoint();
  minimise(reduction.current().waivers, options.should_stop, [&](const Words& fewer) {
    Project project = reduction.current();
    project.waivers = fewer;
    return reduction.confirm(project);
  });
  if (!reduction.confirm(tidied(executor.setup, reduction.current())))
    reduction.confirm(tidied(executor.setup, reduction.current(), /*renames=*/false));
  return reduction.best();
}

}  // namespace

bool fails_like(const Failure& failure, const Execution& execution) {
  if (failure.kind != FailureKind::wrong_result)
    return !execution.build.ok() && execution.build.message == failure.actual;
  return execution.build.ok() && !is_right(failure, execution);
}

bool is_right(const Failure& failure, const Execution& execution) {
  return execution.build.ok() &&
         (failure.kind != FailureKind::wrong_result || execution.behaviour.describe() == failure.expected);
}

Failure shrink(const Executor& executor, const Failure& failure, const ShrinkOptions& options) {
  if (failure.kind == FailureKind::slowdown) return shrink_slowdown(executor, failure, options);
  if (options.should_stop()) return failure;
  // Another release may have stored the failure, and described behaviours differently.
  const Project project = Project::from_text(failure.repro);
  const std::optional<Failure> again = judge(executor, project, failure.flags).failure;
  if (!again || again->kind != failure.kind) return failure;
  Failure start = failure;
  start.repro = again->repro;
  start.expected = again->expected;
  start.actual = again->actual;

  const Project repro = Project::from_text(start.repro);
  const double run_seconds =
      repro.is_compile_only
          ? 0
          : std::max(kRunSeconds, validate(executor, executor.setup.parse_project(repro))->run_seconds);
  start = drop_flags(executor, drop_steps(executor, std::move(start), options, run_seconds), options,
                     run_seconds);
  if (options.should_stop()) return failure;
  Failure result = reduce_program(executor, start, options);
  // Unless something was cut, the judge has not seen this program.
  if (result.repro == start.repro && start.repro != again->repro) return failure;
  // After the cuts, the failure may need fewer flags.
  result = drop_flags(executor, std::move(result), options, run_seconds);
  if (result.twin.empty() && !options.should_stop()) find_twin(executor, result);
  return result;
}

}  // namespace emifuzz::oracles::c
