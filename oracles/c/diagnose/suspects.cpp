#include "oracles/c/check/variants.h"
#include "oracles/c/diagnose/diagnose.h"
#include "oracles/c/reduce/shrink.h"
#include "oracles/suspicion.h"

namespace emifuzz::oracles::c {
namespace {

constexpr std::size_t kVariants = 16;
constexpr double kRunSeconds = 1;
/// Each time that a block is watched costs a trap in every block that the compiler runs, so this is small.
constexpr unsigned kTimes = 5;

}  // namespace

std::vector<Suspect> find_suspects(const Setup& setup, const Failure& reduced, const Failure& first) {
  const ParsedProject parsed = setup.parse_project(Project::from_text(reduced.repro));
  if (reduced.kind != FailureKind::wrong_result || parsed.refusal) return {};
  Sandbox sandbox;
  const auto optimiser = cc::Tracer::find_optimiser(setup.compiler, sandbox);
  if (!optimiser) return {};
  cc::Tracer tracer(*optimiser, kTimes, sandbox);
  const Executor executor{setup, sandbox, &tracer};
  const auto blocks_of = [&](const Project& project, const Words& flags) {
    return executor.build(project, {.flags = flags, .links = false, .wants_features = true}).features;
  };

  Spectrum spectrum{.times = kTimes, .violating = {blocks_of(parsed.project, reduced.flags)}};
  // In a program of several sources, it is not known which was compiled wrongly.
  if (const Project whole = Project::from_text(first.repro);
      first.repro != reduced.repro && whole.is_one_file())
    spectrum.violating.push_back(blocks_of(whole, first.flags));
  std::vector<Project> neighbours;
  if (!reduced.twin.empty()) neighbours.push_back(Project::from_text(reduced.twin));
  for (const Side& variant : near_variants(executor, parsed, {}, kVariants))
    neighbours.push_back(variant.within(parsed.project));
  for (const Project& neighbour : neighbours)
    if (is_right(reduced, executor.execute(neighbour, {.flags = reduced.flags}, kRunSeconds)))
      spectrum.holding.push_back(blocks_of(neighbour, reduced.flags));
  return rank_suspects(spectrum, tracer.binary());
}

}  // namespace emifuzz::oracles::c
