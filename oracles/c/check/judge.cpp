#include "oracles/c/check/judge.h"

#include <algorithm>
#include <csignal>

#include <fmt/format.h>
#include <llvm/Support/DJB.h>

namespace emifuzz::oracles::c {
namespace {

/// A wrong build may print anything, but a build that gives the right result once is not shown to be wrong.
constexpr int kRepeats = 4;
/// Only a source up to this size is sure to be quick to compile.
constexpr std::size_t kLongestThatMayHang = 20'000;

bool leaves(const lang::ValueRange& range, const lang::ValueRange& assumed) {
  return range.low < assumed.low || range.high > assumed.high;
}

class Judge {
 public:
  Judge(const Executor& executor, const Project& source, const Side& side, const Words& flags)
      : executor_(executor),
        original_(source),
        source_(source.with_first(side.source)),
        side_(side),
        project_(source_.with_text(side.text)),
        flags_(flags) {
    project_.has_own_baseline = false;
  }

  Confirmation run() {
    if (project_.is_compile_only) return judge_build(executor_.build(project_, {.flags = flags_}));
    const ParsedProject source = executor_.setup.parse_project(original_);
    const std::shared_ptr<const ReferenceResult> of_source = validate(executor_, source);
    if (of_source->refusal)
      return {.verdict = verdict(Outcome::inconclusive, "the reference refuses it"),
              .refusal = of_source->refusal};
    const Execution execution = executor_.execute(project_, {.flags = flags_}, of_source->run_seconds);
    if (!execution.build.ok()) return judge_build(execution.build);
    const Behaviour& actual = execution.behaviour;
    if (actual == of_source->behaviour) return holds(actual);
    if (actual.ending == Ending::stalled) return inconclusive("the program stalled");
    if (!executor_.setup.machine.runner.empty() && actual.ending == Ending::signalled &&
        actual.code == SIGILL)
      return inconclusive("the runner could not carry out an instruction");
    for (int repeat = 0; repeat < kRepeats && actual.ending != Ending::out_of_time; ++repeat)
      if (executor_.run(project_, of_source->run_seconds) == of_source->behaviour)
        return inconclusive("the result varies between runs");

    const ParsedProject parsed = executor_.setup.parse_project(project_);
    const std::shared_ptr<const ReferenceResult> reference = validate(executor_, parsed);
    if (reference->refusal || reference->behaviour != of_source->behaviour)
      return inconclusive("the reference does not vouch for the variant");
    if (executor_.setup.chooses_flags && !executor_.setup.is_usable(flags_, false, executor_.sandbox))
      return inconclusive("the flags change what a program means");
    if (const std::optional<Explanation> fault =
            find_reference_fault(executor_, parsed, flags_, *reference, actual))
      return inconclusive(fault->reason);
    if (project_.is_generated) return judge_generated(parsed, *reference, actual);

    const Expectation expectation = find_expectation(executor_, parsed, reference, flags_);
    if (expectation.obstacle) return explained(*expectation.obstacle, actual);
    if (actual == expectation.behaviour || is_among(actual, expectation.alternatives)) {
      // A build at -O0 that equals itself shows nothing.
      const bool is_tested =
          !expectation.is_own || (cc::optimises(flags_) && executor_.setup.has_extensions());
      Confirmation confirmation = is_tested ? holds(actual) : explained(*expectation.choice, actual);
      confirmation.explanation = expectation.choice;
      return confirmation;
    }
    if (std::optional<Explanation> explanation = explain(executor_, project_, flags_, expectation, actual))
      return explained(*explanation, explanation->fix.empty() ? actual : expectation.behaviour);
    if (takes_other_paths(source, *of_source))
      return inconclusive("the program takes other paths under this compiler than the variant assumes");
    project_.has_own_baseline = expectation.is_own;
    return wrong_result(expectation.behaviour, actual);
  }

 private:
  [[nodiscard]] Verdict verdict(Outcome outcome, std::string_view reason = "") const {
    return {outcome, relation_of(side_, flags_), std::string(reason)};
  }
  [[nodiscard]] Confirmation inconclusive(std::string_view reason) const {
    return {verdict(Outcome::inconclusive, reason)};
  }
  [[nodiscard]] Confirmation holds(const Behaviour& behaviour) const {
    return {.verdict = verdict(Outcome::holds), .expected = behaviour};
  }
  [[nodiscard]] Confirmation explained(const Explanation& explanation, const Behaviour& expected) const {
    return {.verdict = verdict(Outcome::inconclusive, explanation.reason),
            .explanation = explanation,
            .expected = expected};
  }

  [[nodiscard]] Confirmation failed(Outcome outcome) const {
    Confirmation confirmation{verdict(outcome)};
    confirmation.failure = {
        .relation = std::string(confirmation.verdict.relation),
        .flags = flags_,
        .source = (side_.parent.empty() ? source_ : source_.with_text(side_.parent)).to_text(),
        .steps = lines_of(side_.steps),
        .repro = project_.to_text(),
        .twin = side_.steps.empty() ? "" : source_.to_text()};
    return confirmation;
  }

  [[nodiscard]] Confirmation wrong_result(const Behaviour& expected, const Behaviour& actual) const {
    Confirmation confirmation = failed(Outcome::violated);
    confirmation.expected = expected;
    confirmation.failure->expected = expected.describe();
    confirmation.failure->actual = actual.describe();
    confirmation.failure->signature = fmt::format("program {:08x}", llvm::djbHash(original_.text()));
    return confirmation;
  }

  /// The generator keeps out every innocent cause but those that lie in the flags or the machine.
  [[nodiscard]] Confirmation judge_generated(const ParsedProject& parsed, const ReferenceResult& reference,
                                             const Behaviour& actual) const {
    if (parsed.has(&lang::Traits::has_floating_point) && !is_among(cc::kNoContraction, flags_)) {
      const Execution unfused = executor_.execute(
          project_, {.flags = concatenate(flags_, {std::string(cc::kNoContraction)})}, reference.run_seconds);
      if (unfused.build.ok() && unfused.behaviour == reference.behaviour) return inconclusive(kContraction);
    }
    if (const std::optional<Explanation> explanation =
            find_machine_dependence(executor_, project_, reference.behaviour, reference.run_seconds))
      return inconclusive(explanation->reason);
    // This test excuses no defined program, so it may as well guard against a slip of the generator.
    if (const std::optional<Explanation> misuse =
            find_pointer_misuse(executor_, parsed, reference.run_seconds))
      return inconclusive(misuse->reason);
    return wrong_result(reference.behaviour, actual);
  }

  /// Keeps only the source on which the compiler fails in the same way without linking, if there is one.
  void isolate(const cc::Build& failure) {
    if (project_.is_compile_only || cc::is_profile_guided(flags_)) return;
    for (std::size_t index = 0; index < project_.sources.size(); ++index) {
      const Project alone{.sources = {project_.sources[index]}, .is_compile_only = true};
      const cc::Build build = executor_.build(alone, {.flags = flags_});
      if (build.ok() || build.message != failure.message) continue;
      source_ = {.sources = {source_.sources[index]}, .is_compile_only = true};
      project_ = alone;
      return;
    }
  }

  Confirmation judge_build(const cc::Build& build) {
    if (build.ok()) return holds({});
    if (build.status == cc::BuildStatus::rejected) return inconclusive(kRejected);
    if (build.status == cc::BuildStatus::out_of_resources) return inconclusive(build.message);
    const bool hangs = build.status == cc::BuildStatus::out_of_time;
    if (hangs && std::ranges::any_of(project_.sources, [](const lang::Source& source) {
          return source.text.size() > kLongestThatMayHang;
        }))
      return inconclusive("the program takes too long to compile");
    isolate(build);
    Confirmation confirmation = failed(Outcome::crashed);
    confirmation.failure->kind = hangs ? FailureKind::hang : FailureKind::crash;
    confirmation.failure->expected = "it compiles";
    confirmation.failure->actual = confirmation.failure->signature = build.message;
    return confirmation;
  }

  /// A variant rests on the reference's profile. Under another compiler a program may rightly take other
  /// paths to the same result, for one by the alignment of an address.
  [[nodiscard]] bool takes_other_paths(const ParsedProject& source, const ReferenceResult& reference) const {
    const bool is_chain = !side_.parent.empty();
    const auto uses_profile = [](const Step& step) {
      return lang::mutator_named(step.mutator)->uses_profile();
    };
    if (!is_chain && std::ranges::none_of(side_.steps, uses_profile)) return false;
    const Program& program = *source.programs[side_.source];
    const Profile& assumed = reference.profiles[side_.source];
    std::set<NodeId> dead_sites;
    std::set<NodeId> valued_functions;
    for (const Step& step : side_.steps) {
      const lang::Mutator& mutator = *lang::mutator_named(step.mutator);
      const NodeId function = is_chain ? 0 : program.function_named(step.function).value();
      if (mutator.needs_dead_site) dead_sites.insert(function + step.offset);
      if (mutator.needs_values) valued_functions.insert(function);
    }
    const Profile own = take_own_profile(executor_, source.with_first(side_.source), flags_, reference);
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

  const Executor& executor_;
  const Project& original_;
  /// These two have the side's source first.
  Project source_;
  const Side& side_;
  Project project_;
  const Words& flags_;
};

}  // namespace

std::string_view relation_of(const Side& side, const Words& flags) {
  return side.steps.empty() && cc::is_profile_guided(flags) ? kProfileRelation : side.relation();
}

Confirmation judge(const Executor& executor, const Project& source, const Side& side, const Words& flags) {
  return Judge(executor, source, side, flags).run();
}

}  // namespace emifuzz::oracles::c
