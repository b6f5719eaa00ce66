#include "oracles/c/reduce/interestingness.h"

#include <algorithm>
#include <tuple>

#include "mutators/c/analysis/hazards.h"
#include "oracles/c/bundle.h"
#include "oracles/c/expect/validate.h"
#include "oracles/c/reduce/shrink.h"
#include "oracles/c/search.h"

namespace emifuzz::oracles::c {
namespace {

/// This is enough to tell whether a compiler hangs, on a program small enough to count.
constexpr double kHangSeconds = 3;

std::size_t count_hazards(const Program& program) {
  return lang::find_hazards(program, lang::EffectAnalysis(program)).size();
}

}  // namespace

InterestingnessTest::InterestingnessTest(const Executor& executor, const Failure& failure,
                                         const ParsedProject& parsed)
    : setup_(&executor.setup),
      failure_(failure),
      must_parse_(!parsed.refusal),
      has_own_baseline_(parsed.project.has_own_baseline) {
  const Project& project = parsed.project;
  for (const auto& program : parsed.programs) {
    if (!program) continue;
    for (const lang::Warning& warning : program->warnings) warnings_.insert(warning.option);
    hazards_ += project.is_compile_only ? 0 : count_hazards(*program);
  }
  if (project.is_compile_only) return;
  original_ = run_reference(executor, project);
  // Cuts often make a loop endless, and each such candidate costs all the time that it is allowed.
  const double before = executor.sandbox.cpu_seconds();
  std::ignore = executor.run_here(project, run_seconds_);
  run_seconds_ = 0.03 + (5 * (executor.sandbox.cpu_seconds() - before));
  if (failure.kind == FailureKind::wrong_result)
    wrong_ending_ = executor.execute(project, {.flags = failure.flags}, run_seconds_).behaviour.ending;

  const Bundle bundle{project, {project.text()}, parsed.first().own_names};
  can_bundle_ = run_on_reference(executor, bundle, run_seconds_) == std::vector{original_};
  if (!can_bundle_ || has_own_baseline_ || failure.kind != FailureKind::wrong_result) return;
  const Behaviours target = run_on_target(executor, bundle, failure.flags, run_seconds_);
  is_batched_ = target && target->front() != original_;
}

std::optional<std::vector<std::string>> InterestingnessTest::admit(const Project& project,
                                                                   const std::string& text) const {
  if (!must_parse_) return std::vector<std::string>();
  lang::Parsed parsed = setup_->parse(text, project);
  if (!parsed.program || !new_warnings_in(*parsed.program).empty()) return std::nullopt;
  if (!project.is_compile_only && ((project.is_one_file() && !parsed.program->function_named("main")) ||
                                   count_hazards(*parsed.program) > hazards_))
    return std::nullopt;
  return std::move(parsed.program->own_names);
}

Behaviour InterestingnessTest::run_reference(const Executor& executor, const Project& project) const {
  if (!executor.build_reference(project, cc::Sanitizer::trap).ok()) return {Ending::signalled};
  return executor.run_here(project, run_seconds_);
}

bool InterestingnessTest::is_usable(const Behaviour& reference) const {
  // A report is easier to follow if the program still prints its result.
  const bool fell_silent = reference.output.empty() && !original_.output.empty();
  return reference.exited() && (reference.code == 0 || reference.code == original_.code) &&
         (!fell_silent || failure_.kind != FailureKind::wrong_result);
}

bool InterestingnessTest::is_wrong(const Behaviour& actual, const Behaviour& reference) const {
  // A cut that makes the program crash has mostly broken a rule that no sanitizer checks. One that makes it
  // endless would have every later try take all the time that it is allowed.
  return actual != reference && (actual.exited() || actual.ending == wrong_ending_);
}

bool InterestingnessTest::fails_alone(const Executor& executor, const Project& project,
                                      const Behaviour& reference) const {
  cc::Job job{.flags = failure_.flags};
  if (failure_.kind == FailureKind::hang) job.cpu_seconds = kHangSeconds;
  if (failure_.kind != FailureKind::wrong_result) return fails_like(failure_, {executor.build(project, job)});
  const Execution execution = executor.execute(project, job, run_seconds_);
  if (!execution.build.ok() || !is_wrong(execution.behaviour, reference)) return false;
  job.flags.emplace_back("-O0");
  return !has_own_baseline_ || execution.behaviour != executor.execute(project, job, run_seconds_).behaviour;
}

bool InterestingnessTest::seems_to_fail(const Executor& executor, const Project& project) const {
  if (project.is_compile_only) return fails_alone(executor, project, {});
  const Behaviour reference = run_reference(executor, project);
  return is_usable(reference) && fails_alone(executor, project, reference);
}

std::vector<lang::Warning> InterestingnessTest::new_warnings_in(const Program& program) const {
  std::vector<lang::Warning> warnings = program.warnings;
  std::erase_if(warnings, [&](const lang::Warning& warning) { return warnings_.contains(warning.option); });
  return warnings;
}

bool InterestingnessTest::has_new_warnings(const Project& project) const {
  return must_parse_ &&
         std::ranges::any_of(setup_->parse_project(project).programs, [&](const auto& program) {
           return !program || !new_warnings_in(*program).empty();
         });
}

bool InterestingnessTest::fails_under_sanitizers(const Executor& executor, const Project& project) const {
  if (project.is_compile_only) return fails_alone(executor, project, {});
  const auto reference = validate(executor, setup_->parse_project(project), TimeLimit::sanitized);
  return !reference->refusal && fails_alone(executor, project, reference->behaviour);
}

std::vector<bool> InterestingnessTest::screen(const Executor& executor, const Project& project,
                                              const std::vector<std::string>& texts) const {
  std::vector<std::size_t> admitted;
  std::set<std::string> names;
  for (std::size_t index = 0; index < texts.size(); ++index) {
    const auto own_names = admit(project, texts[index]);
    if (!own_names) continue;
    admitted.push_back(index);
    names.insert(own_names->begin(), own_names->end());
  }
  Bundle bundle{project, {}, {names.begin(), names.end()}};
  for (const std::size_t index : admitted) bundle.texts.push_back(texts[index]);
  std::vector<bool> fails(texts.size());
  const Behaviours references =
      can_bundle_ && !admitted.empty() ? run_on_reference(executor, bundle, run_seconds_) : std::nullopt;
  if (!references) {
    for (const std::size_t index : admitted)
      fails[index] = seems_to_fail(executor, project.with_text(texts[index]));
    return fails;
  }

  std::vector<std::size_t> usable = indices(admitted.size());
  std::erase_if(usable, [&](std::size_t at) { return !is_usable((*references)[at]); });
  bundle.texts.clear();
  for (const std::size_t at : usable) bundle.texts.push_back(texts[admitted[at]]);
  const Behaviours results = is_batched_ && !usable.empty()
                                 ? run_on_target(executor, bundle, failure_.flags, run_seconds_)
                                 : std::nullopt;
  for (std::size_t at = 0; at < usable.size(); ++at) {
    const Behaviour& reference = (*references)[usable[at]];
    fails[admitted[usable[at]]] = results
                                      ? is_wrong((*results)[at], reference)
                                      : fails_alone(executor, project.with_text(bundle.texts[at]), reference);
  }
  return fails;
}

}  // namespace emifuzz::oracles::c
