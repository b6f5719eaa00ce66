#include "oracles/c/suspects.h"

#include "oracles/c/plan.h"
#include "oracles/c/shrink.h"
#include "oracles/suspicion.h"

namespace emifuzz::oracles::c {
namespace {

constexpr std::size_t kVariants = 16;
constexpr double kRunSeconds = 1;
/// Few, as each time costs a trap in every block that the compiler runs.
constexpr unsigned kTimes = 5;

}  // namespace

std::vector<Suspect> find_suspects(const Setup& setup, const Failure& reduced, const Failure& first) {
  const lang::Parsed parsed = setup.parse(reduced.repro);
  if (reduced.kind != FailureKind::wrong_result || !parsed.program) return {};
  Sandbox sandbox;
  const auto optimiser = cc::Tracer::find_optimiser(setup.compiler, setup.reference.compiler(), sandbox);
  if (!optimiser) return {};
  cc::Tracer tracer(*optimiser, kTimes, sandbox);
  const Workbench bench{setup, sandbox, &tracer};
  const auto blocks_of = [&](const std::string& text, const Words& flags) {
    return bench.compile(text, {.flags = flags, .links = false, .wants_features = true}).features;
  };

  Spectrum spectrum{.times = kTimes, .violating = {blocks_of(reduced.repro, reduced.flags)}};
  if (first.repro != reduced.repro) spectrum.violating.push_back(blocks_of(first.repro, first.flags));
  std::vector<std::string> neighbours;
  if (!reduced.twin.empty()) neighbours.push_back(reduced.twin);
  mutators::Random random(0);
  for (Side& variant : plan_variants(bench, *parsed.program, {}, kVariants, random, /*with_chains=*/false))
    neighbours.push_back(std::move(variant.text));
  for (const std::string& text : neighbours) {
    const Trial trial = bench.attempt(text, {.flags = reduced.flags}, kRunSeconds);
    if (trial.build.ok() && !fails_like(reduced, trial))
      spectrum.holding.push_back(blocks_of(text, reduced.flags));
  }
  return rank_suspects(spectrum, tracer.binary());
}

}  // namespace emifuzz::oracles::c
