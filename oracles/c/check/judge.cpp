#include "oracles/c/check/judge.h"

#include <algorithm>

#include <fmt/core.h>
#include <llvm/Support/DJB.h>

#include "oracles/c/expect/explanation.h"
#include "targets/cc/training.h"

namespace emifuzz::oracles::c {
namespace {

using targets::process::Ending;

/// A wrong build may print anything, but a build that gives the right result once is not shown to be wrong.
constexpr int kRepeats = 4;
/// Only a source up to this size is sure to be quick to compile.
constexpr std::size_t kLongestThatMayHang = 20'000;

bool leaves(const lang::ValueRange& range, const lang::ValueRange& assumed) {
  return range.low < assumed.low || range.high > assumed.high;
}

class Judge {
 public:
  Judge(const Workbench& bench, const Project& source, const Side& side, const Words& flags)
      : bench_(bench),
        original_(source),
        source_(source.with_first(side.source)),
        side_(side),
        project_(source_.with_text(side.text)),
        flags_(flags) {
    project_.has_own_baseline = false;
  }

  Judgement run() {
    if (project_.is_compile_only) return judge_build(bench_.build(project_, {.flags = flags_}));
    const ParsedProject source = bench_.setup.parse_project(original_);
    const std::shared_ptr<const ReferenceResult> of_source = validate(bench_, source);
    if (of_source->refusal) return refused(*of_source->refusal);
    const Execution execution = bench_.execute(project_, {.flags = flags_}, of_source->run_seconds);
    if (!execution.build.ok()) return judge_build(execution.build);
    const Behaviour& actual = execution.behaviour;
    if (actual == of_source->behaviour) return holds(actual);
    if (actual.ending == Ending::stalled) return inconclusive("the program stalled");
    for (int repeat = 0; repeat < kRepeats && actual.ending != Ending::out_of_time; ++repeat)
      if (bench_.run(project_, of_source->run_seconds) == of_source->behaviour)
        return inconclusive("the result varies between runs");

    const ParsedProject parsed = bench_.setup.parse_project(project_);
    const std::shared_ptr<const ReferenceResult> reference = validate(bench_, parsed);
    if (reference->refusal || reference->behaviour != of_source->behaviour)
      return inconclusive("the reference does not vouch for the variant");
    if (project_.is_generated) return wrong_result(reference->behaviour, actual);

    const Expectation expectation = find_expectation(bench_, parsed, reference, flags_);
    if (expectation.obstacle) return explained(*expectation.obstacle, actual);
    if (actual == expectation.behaviour || std::ranges::count(expectation.alternatives, actual) != 0) {
      // A build at -O0 that equals itself shows nothing.
      const bool is_tested = !expectation.is_own || (cc::optimises(flags_) && bench_.setup.has_extensions());
      Judgement judgement = is_tested ? holds(actual) : explained(*expectation.choice, actual);
      judgement.explanation = expectation.choice;
      return judgement;
    }
    if (std::optional<Explanation> explanation = explain(bench_, project_, flags_, expectation, actual))
      return explained(*explanation, explanation->cure.empty() ? actual : expectation.behaviour);
    if (takes_other_paths(source, *of_source))
      return inconclusive("the program takes other paths under this compiler than the variant assumes");
    project_.has_own_baseline = expectation.is_own;
    return wrong_result(expectation.behaviour, actual);
  }

 private:
  [[nodiscard]] Judgement conclude(Outcome outcome, std::string_view reason = "") const {
    return {{outcome, relation_of(side_, flags_), std::string(reason)}};
  }

  [[nodiscard]] Judgement inconclusive(std::string_view reason) const {
    return conclude(Outcome::inconclusive, reason);
  }

  [[nodiscard]] Judgement holds(const Behaviour& behaviour) const {
    Judgement judgement = conclude(Outcome::holds);
    judgement.expected = behaviour;
    return judgement;
  }

  [[nodiscard]] Judgement refused(const Refusal& refusal) const {
    Judgement judgement = inconclusive("the reference refuses it");
    judgement.refusal = refusal;
    return judgement;
  }

  [[nodiscard]] Judgement explained(const Explanation& explanation, const Behaviour& expected) const {
    Judgement judgement = inconclusive(explanation.reason);
    judgement.explanation = explanation;
    judgement.expected = expected;
    return judgement;
  }

  [[nodiscard]] Judgement failed(Outcome outcome) const {
    Judgement judgement = conclude(outcome);
    judgement.failure = {
        .relation = std::string(judgement.verdict.relation),
        .flags = flags_,
        .source = (side_.parent.empty() ? source_ : source_.with_text(side_.parent)).to_text(),
        .steps = lines_of(side_.steps),
        .repro = project_.to_text(),
        .twin = side_.steps.empty() ? "" : source_.to_text()};
    return judgement;
  }

  [[nodiscard]] Judgement wrong_result(const Behaviour& expected, const Behaviour& actual) const {
    Judgement judgement = failed(Outcome::violated);
    judgement.expected = expected;
    judgement.failure->expected = expected.describe();
    judgement.failure->actual = actual.describe();
    judgement.failure->signature = fmt::format("program {:08x}", llvm::djbHash(original_.text()));
    return judgement;
  }

  /// Keeps only the source on which the compiler fails in the same way without linking, if there is one.
  void isolate(const cc::Build& failure) {
    if (project_.is_compile_only || std::ranges::count(flags_, cc::kProfileUse) != 0) return;
    for (std::size_t index = 0; index < project_.sources.size(); ++index) {
      const Project alone{.sources = {project_.sources[index]}, .is_compile_only = true};
      const cc::Build build = bench_.build(alone, {.flags = flags_});
      if (build.ok() || build.message != failure.message) continue;
      source_ = {.sources = {source_.sources[index]}, .is_compile_only = true};
      project_ = alone;
      return;
    }
  }

  Judgement judge_build(const cc::Build& build) {
    if (build.ok()) return conclude(Outcome::holds);
    if (build.status == cc::BuildStatus::rejected) return inconclusive(kRejected);
    if (build.status == cc::BuildStatus::gave_out) return inconclusive(build.message);
    const bool hangs = build.status == cc::BuildStatus::out_of_time;
    if (hangs && std::ranges::any_of(project_.sources, [](const lang::Source& source) {
          return source.text.size() > kLongestThatMayHang;
        }))
      return inconclusive("the program takes too long to compile");
    isolate(build);
    Judgement judgement = failed(Outcome::crashed);
    judgement.failure->kind = hangs ? FailureKind::hang : FailureKind::crash;
    judgement.failure->expected = "it compiles";
    judgement.failure->actual = judgement.failure->signature = build.message;
    return judgement;
  }

  /// A variant rests on the reference's profile. Under another compiler a program may rightly take other
  /// paths to the same result, for one by the alignment of an address.
  [[nodiscard]] bool takes_other_paths(const ParsedProject& source, const ReferenceResult& reference) const {
    const bool is_chain = !side_.parent.empty();
    const auto uses_profile = [](const lang::Step& step) {
      const lang::Mutator* mutator = lang::mutator_named(step.mutator);
      return mutator->needs_dead_site || mutator->needs_values;
    };
    if (!is_chain && std::ranges::none_of(side_.steps, uses_profile)) return false;
    const lang::Program& program = *source.programs[side_.source];
    const lang::Profile& assumed = reference.profiles[side_.source];
    std::set<lang::NodeId> dead_sites;
    std::set<lang::NodeId> valued_functions;
    for (const lang::Step& step : side_.steps) {
      const lang::Mutator& mutator = *lang::mutator_named(step.mutator);
      const lang::NodeId function = is_chain ? 0 : program.function_named(step.function).value();
      if (mutator.needs_dead_site) dead_sites.insert(function + step.offset);
      if (mutator.needs_values) valued_functions.insert(function);
    }
    const lang::Profile own = take_own_profile(bench_, source.with_first(side_.source), flags_, reference);
    return std::ranges::any_of(own.reached,
                               [&](const auto& probe) {
                                 return probe.second && !assumed.was_reached(probe.first) &&
                                        (is_chain || dead_sites.contains(probe.first));
                               }) ||
           std::ranges::any_of(own.values, [&](const auto& probe) {
             const auto range = assumed.values.find(probe.first);
             return (is_chain || valued_functions.contains(program.root_of(probe.first))) &&
                    (range == assumed.values.end() || leaves(probe.second, range->second));
           });
  }

  const Workbench& bench_;
  const Project& original_;
  /// These two have the side's source first.
  Project source_;
  const Side& side_;
  Project project_;
  const Words& flags_;
};

}  // namespace

std::string_view relation_of(const Side& side, const Words& flags) {
  return side.steps.empty() && std::ranges::count(flags, cc::kProfileUse) != 0 ? kProfileRelation
                                                                               : side.relation();
}

Judgement judge(const Workbench& bench, const Project& source, const Side& side, const Words& flags) {
  return Judge(bench, source, side, flags).run();
}

Judgement judge(const Workbench& bench, const Project& project, const Words& flags) {
  return judge(bench, project, {.text = project.text()}, flags);
}

}  // namespace emifuzz::oracles::c
