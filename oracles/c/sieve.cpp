#include "oracles/c/sieve.h"

#include <algorithm>
#include <tuple>

#include "mutators/c/analysis/hazards.h"
#include "oracles/c/screen.h"

namespace emifuzz::oracles::c {
namespace {

/// Enough to tell a compiler that hangs from one that does not, on a program this small.
constexpr double kCompileSeconds = 3;

std::size_t count_hazards(const lang::Program& program) {
  return lang::find_hazards(program, lang::EffectAnalysis(program)).size();
}

Behaviour reference_alone(const Workbench& bench, const std::string& text, double run_seconds) {
  bench.sandbox.write(cc::kSourceFile, text);
  if (!bench.setup.reference.build(bench.sandbox, cc::Sanitizer::trap).ok())
    return {targets::process::Ending::signalled};
  return bench.observe(bench.setup.reference.compiler(), text, run_seconds);
}

}  // namespace

Sieve::Sieve(const Workbench& bench, const Failure& failure, const lang::Program& program)
    : setup_(&bench.setup),
      failure_(failure),
      was_untidy_(program.is_untidy),
      hazards_(count_hazards(program)) {
  // Some crashes come only with link-time or profile-guided optimisation.
  links_ = failure.kind != FailureKind::wrong_result && !fails_alone(bench, program.text, {});
  const Screened reference = screen_on_reference(bench, {program.text}, program.own_names, run_seconds_);
  if (!reference || reference->front().describe() != failure.expected) return;
  original_ = reference->front();
  // Cuts often make a loop endless, and each such candidate costs all the time that it is allowed.
  const double before = bench.sandbox.cpu_seconds();
  std::ignore = bench.observe(bench.setup.reference.compiler(), program.text, run_seconds_, 0);
  run_seconds_ = 0.03 + (5 * (bench.sandbox.cpu_seconds() - before));
  if (failure.kind != FailureKind::wrong_result) return;
  const Screened target =
      screen_on_target(bench, {program.text}, program.own_names, failure.flags, run_seconds_);
  is_batched_ = target && target->front() != *original_;
}

std::optional<std::vector<std::string>> Sieve::admit(const std::string& text) const {
  lang::Parsed parsed = setup_->parse(text);
  if (!parsed.program || !parsed.program->function_named("main") ||
      (parsed.program->is_untidy && !was_untidy_) || count_hazards(*parsed.program) > hazards_)
    return std::nullopt;
  return std::move(parsed.program->own_names);
}

bool Sieve::is_usable(const Behaviour& reference) const {
  if (!reference.exited()) return false;
  if (!original_) return reference.code == 0 || failure_.expected.find("[exit status") != std::string::npos;
  // A report is easier to follow if the program still prints its result.
  const bool fell_silent = reference.output.empty() && !original_->output.empty();
  return (reference.code == 0 || reference.code == original_->code) &&
         (!fell_silent || failure_.kind != FailureKind::wrong_result);
}

bool Sieve::fails_alone(const Workbench& bench, const std::string& text, const Behaviour& reference) const {
  if (failure_.kind == FailureKind::wrong_result) {
    const Trial trial = bench.attempt(text, {.flags = failure_.flags}, run_seconds_);
    return trial.build.ok() && trial.behaviour != reference;
  }
  const cc::Build build =
      bench.compile(text, {.flags = failure_.flags, .links = links_, .cpu_seconds = kCompileSeconds});
  return !build.ok() && build.message == failure_.actual;
}

std::vector<bool> Sieve::sift_admitted(const Workbench& bench, const std::vector<std::string>& texts,
                                       const std::vector<std::string>& names) const {
  std::vector<bool> fails(texts.size());
  const Screened references =
      original_ ? screen_on_reference(bench, texts, names, run_seconds_) : std::nullopt;
  std::vector<std::size_t> usable;
  std::vector<std::string> usable_texts;
  for (std::size_t index = 0; references && index < texts.size(); ++index) {
    if (!is_usable((*references)[index])) continue;
    usable.push_back(index);
    usable_texts.push_back(texts[index]);
  }
  if (references && usable.empty()) return fails;
  if (references && is_batched_) {
    if (const Screened results = screen_on_target(bench, usable_texts, names, failure_.flags, run_seconds_)) {
      for (std::size_t at = 0; at < usable.size(); ++at)
        fails[usable[at]] = (*results)[at] != (*references)[usable[at]];
      return fails;
    }
  }
  for (std::size_t index = 0; index < texts.size(); ++index) {
    const Behaviour reference =
        references ? (*references)[index] : reference_alone(bench, texts[index], run_seconds_);
    fails[index] = is_usable(reference) && fails_alone(bench, texts[index], reference);
  }
  return fails;
}

std::vector<bool> Sieve::sift(const Workbench& bench, const std::vector<std::string>& texts) const {
  std::vector<std::size_t> positions;
  std::vector<std::string> admitted;
  std::vector<std::string> names;
  for (std::size_t index = 0; index < texts.size(); ++index) {
    const auto own_names = admit(texts[index]);
    if (!own_names) continue;
    positions.push_back(index);
    admitted.push_back(texts[index]);
    for (const std::string& name : *own_names)
      if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  std::vector<bool> fails(texts.size());
  if (admitted.empty()) return fails;
  const std::vector<bool> results = sift_admitted(bench, admitted, names);
  for (std::size_t at = 0; at < positions.size(); ++at) fails[positions[at]] = results[at];
  return fails;
}

}  // namespace emifuzz::oracles::c
