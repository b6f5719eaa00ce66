#include "oracles/c/judge.h"

#include <fmt/core.h>
#include <llvm/Support/DJB.h>

namespace emifuzz::oracles::c {
namespace {

using targets::process::concatenate;
using targets::process::Ending;

/// Sanitizers see neither a pointer of the wrong type nor a broken promise of `restrict`, and fusing a
/// multiplication with an addition is the compiler's right. If taking that licence away cures the program,
/// the fault may be the program's.
std::optional<std::string> licence_in_doubt(const Workbench& bench, const lang::Program& source,
                                            const Truth& truth, const Side& side, const cc::Job& job) {
  const auto is_cured_by = [&](const Words& flags) {
    const Trial trial = bench.attempt(side.text, {.flags = concatenate(job.flags, flags)}, truth.run_seconds);
    return trial.build.ok() && trial.behaviour == truth.behaviour;
  };
  const auto mentions = [&](std::string_view word) { return source.text.find(word) != std::string::npos; };
  if ((source.has_pointer_casts || mentions("union")) && is_cured_by({"-fno-strict-aliasing"}))
    return "the program may break the aliasing rules";
  if (mentions("restrict") && is_cured_by({"-Drestrict=", "-D__restrict=", "-D__restrict__="}))
    return "the program may misuse restrict";
  if ((mentions("float") || mentions("double")) && is_cured_by({"-ffp-contract=off"}))
    return "the result depends on floating-point contraction";
  return std::nullopt;
}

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
  const auto conclude = [&](Outcome outcome, std::string_view reason = "") {
    return Judgement{{outcome, side.relation(), std::string(reason)}, std::nullopt, trial.build};
  };
  if (trial.build.ok() && trial.behaviour == truth.behaviour) return conclude(Outcome::holds);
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
    if (const auto doubt = licence_in_doubt(bench, source, truth, side, job))
      return conclude(Outcome::inconclusive, *doubt);

  Judgement judgement = conclude(trial.build.ok() ? Outcome::violated : Outcome::crashed);
  Failure& failure = judgement.failure.emplace(Failure{.relation = std::string(side.relation()),
                                                       .flags = job.flags,
                                                       .source = source.text,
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
