#include "oracles/c/judge.h"

#include <algorithm>

#include <fmt/core.h>
#include <llvm/Support/DJB.h>

#include "oracles/c/doubt.h"
#include "targets/cc/training.h"

namespace emifuzz::oracles::c {
namespace {

using targets::process::Ending;

/// The reference must agree that a variant is what its mutators claim.
bool is_equivalent(const Workbench& bench, const Truth& truth, const Side& variant) {
  const lang::Parsed parsed = bench.setup.parse(variant.text);
  if (!parsed.program) return false;
  const Truth own = establish_truth(bench, *parsed.program);
  return !own.objection && own.behaviour == truth.behaviour;
}

}  // namespace

Judgement judge(const Workbench& bench, const lang::Program& source, const Truth& truth, const Side& side,
                const cc::Job& job) {
  const Trial trial = bench.attempt(side.text, job, truth.run_seconds);
  const bool is_trained = std::ranges::count(job.flags, cc::kProfileUse) != 0;
  const std::string_view relation = is_trained && side.steps.empty() ? kProfileRelation : side.relation();
  const auto conclude = [&](Outcome outcome, std::string_view reason = "") {
    return Judgement{{outcome, relation, std::string(reason)}, std::nullopt, trial.build};
  };
  if (trial.build.ok() && trial.behaviour == truth.behaviour) return conclude(Outcome::holds);
  if (job.wants_features) {
    // No verdict against the compiler may rest on a build that we have meddled with.
    cc::Job untouched = job;
    untouched.wants_features = false;
    Judgement again = judge(bench, source, truth, side, untouched);
    again.build.features = trial.build.features;
    return again;
  }
  if (trial.build.status == cc::BuildStatus::rejected) return conclude(Outcome::inconclusive, kRejected);
  if (trial.build.status == cc::BuildStatus::gave_out)
    return conclude(Outcome::inconclusive, trial.build.message);
  if (trial.behaviour.ending == Ending::stalled)
    return conclude(Outcome::inconclusive, "the program stalled");
  // Only a short program is sure to be quick to compile.
  if (trial.build.status == cc::BuildStatus::out_of_time && side.text.size() > 20'000)
    return conclude(Outcome::inconclusive, "the program takes too long to compile");
  if (!side.steps.empty() && !is_equivalent(bench, truth, side))
    return conclude(Outcome::inconclusive, "the reference does not vouch for the variant");
  if (trial.build.ok())
    if (const auto doubt = reason_to_doubt(bench, side.text, job.flags, truth, trial.behaviour))
      return conclude(Outcome::inconclusive, *doubt);

  Judgement judgement = conclude(trial.build.ok() ? Outcome::violated : Outcome::crashed);
  Failure& failure =
      judgement.failure.emplace(Failure{.relation = std::string(relation),
                                        .flags = job.flags,
                                        .source = side.parent.empty() ? source.text : side.parent,
                                        .steps = lines_of(side.steps),
                                        .repro = side.text,
                                        .twin = side.steps.empty() ? "" : source.text,
                                        .expected = truth.behaviour.describe()});
  if (trial.build.ok()) {
    failure.actual = trial.behaviour.describe();
    failure.signature = fmt::format("program {:08x}", llvm::djbHash(source.text));
  } else {
    failure.kind = trial.build.status == cc::BuildStatus::crashed ? FailureKind::crash : FailureKind::hang;
    failure.actual = failure.signature = trial.build.message;
  }
  return judgement;
}

}  // namespace emifuzz::oracles::c
