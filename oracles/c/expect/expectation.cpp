#include "oracles/c/expect/expectation.h"

#include "mutators/c/analysis/hazards.h"
#include "mutators/c/experiments/experiments.h"

namespace emifuzz::oracles::c {
namespace {

constexpr const char* kMacros = "the result depends on the compiler's macros";

std::string with_target_macros(const Executor& executor, const lang::Source& source, const Words& flags) {
  const Setup& setup = executor.setup;
  if (!lang::leaves_choices(source.text)) return source.text;
  const std::string questions = lang::with_questions(source.text);
  const auto theirs =
      setup.compiler.preprocess(executor.sandbox, questions, concatenate(flags, source.flags));
  const auto ours = executor.preprocess_reference({questions, source.flags});
  if (!theirs || !ours) return source.text;
  const lang::PreprocessorChoices choices = lang::read_choices(*theirs);
  return choices == lang::read_choices(*ours) ? source.text : lang::with_choices(source.text, choices);
}

}  // namespace

Project with_target_macros(const Executor& executor, const Project& project, const Words& flags) {
  Project result = project;
  for (lang::Source& source : result.sources) {
    const std::uint64_t key = key_of(source.text, concatenate(concatenate({"macros"}, flags), source.flags));
    source.text = executor.setup.caches.texts.find_or_make(
        key, [&] { return with_target_macros(executor, source, flags); });
  }
  return result;
}

std::optional<Explanation> find_hazard(const ParsedProject& parsed, const ReferenceResult& reference,
                                       lang::Hazard::Kind kind) {
  for (std::size_t index = 0; index < parsed.programs.size(); ++index) {
    const Program& program = *parsed.programs[index];
    for (lang::Hazard& hazard : lang::find_hazards(program, lang::EffectAnalysis(program)))
      if (hazard.kind == kind && reference.profiles[index].may_have_run(program, hazard.node))
        return Explanation{std::move(hazard.cause), std::move(hazard.location)};
  }
  return std::nullopt;
}

std::optional<Behaviour> run_unsanitized(const Executor& executor, const Project& project, double run_seconds,
                                         const Words& more_flags) {
  if (!executor.build_reference(project, cc::Sanitizer::none, more_flags).ok()) return std::nullopt;
  return executor.run_here(project, run_seconds);
}

Expectation find_expectation(const Executor& executor, const ParsedProject& parsed,
                             std::shared_ptr<const ReferenceResult> reference, const Words& flags) {
  Expectation result{.behaviour = reference->behaviour, .parsed = parsed, .reference = std::move(reference)};
  const double seconds = result.reference->run_seconds;
  std::optional<Explanation> own_choice;

  const Project as_target_reads = with_target_macros(executor, parsed.project, flags);
  if (as_target_reads != parsed.project) {
    ParsedProject other = executor.setup.parse_project(as_target_reads);
    std::shared_ptr<const ReferenceResult> other_reference = validate(executor, other);
    if (const std::optional<Refusal>& refusal = other_reference->refusal) {
      (refusal->is_build_error ? own_choice : result.obstacle) = {kMacros, refusal->location};
    } else {
      if (other_reference->behaviour != result.behaviour) result.choice = {kMacros};
      result.behaviour = other_reference->behaviour;
      result.parsed = std::move(other);
      result.reference = std::move(other_reference);
    }
  }

  if (const auto plain = run_unsanitized(executor, result.parsed.project, seconds);
      plain && *plain != result.behaviour) {
    result.choice = {"the sanitizers change what the program does"};
    result.behaviour = *plain;
    // ASan fills fresh memory, so that is one way to change it.
    if (!result.reference->was_checked_for_unset_values || !plain->exited()) result.obstacle = result.choice;
  }
  if (result.obstacle) return result;

  if (std::optional<OrderDependence> order =
          find_order_dependence(executor, result.parsed, result.behaviour, seconds)) {
    own_choice = std::move(order->explanation);
    result.alternatives = std::move(order->behaviours);
  }
  if (!own_choice)
    own_choice = find_hazard(result.parsed, *result.reference, lang::Hazard::Kind::compiler_defined);
  // A test that checks itself aborts under a compiler that it was not written for.
  if (!own_choice && !result.behaviour.exited())
    own_choice = {"the program is killed when the reference builds it"};
  if (!own_choice) return result;

  Words unoptimised = concatenate(flags, {"-O0"});
  std::erase(unoptimised, cc::kProfileUse);
  const Execution own = executor.execute(as_target_reads, {.flags = unoptimised}, seconds);
  if (!own.build.ok()) {
    result.obstacle = std::move(own_choice);
  } else if (own.behaviour != result.behaviour || own_choice->is_order) {
    result.behaviour = own.behaviour;
    result.choice = std::move(own_choice);
    result.is_own = true;
  }
  return result;
}

}  // namespace emifuzz::oracles::c
