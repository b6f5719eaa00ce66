#include "oracles/c/plan.h"

#include <algorithm>
#include <set>

namespace emifuzz::oracles::c {

std::string_view Side::relation_of(const std::vector<lang::Step>& steps) {
  const lang::Mutator* mutator = steps.empty() ? nullptr : lang::mutator_named(steps.front().mutator);
  return mutator == nullptr ? kReferenceRelation : mutator->name;
}

std::vector<lang::Step> draw_variant(const Setup& setup, const lang::Facts& facts,
                                     const std::vector<lang::NodeId>& functions, mutators::Random& random) {
  std::vector<int> weights;
  for (const lang::Mutator* mutator : setup.mutators) weights.push_back(mutator->weight);
  for (std::size_t left = weights.size(); left > 0; --left) {
    const std::size_t index = random.weighted(weights);
    auto steps = lang::draw_steps(*setup.mutators[index], setup.mutators, facts, functions, random);
    if (!steps.empty()) return steps;
    weights[index] = 0;
  }
  return {};
}

std::vector<Side> plan_variants(const Setup& setup, const lang::Program& program,
                                const lang::Profile& profile, std::size_t count, mutators::Random& random) {
  const lang::ControlFlow flow(program);
  const lang::EffectAnalysis effects(program);
  const lang::Facts facts{program, flow, effects, profile};
  const std::vector<lang::NodeId> functions = program.functions();
  std::vector<Side> variants;
  std::set<std::string> seen = {program.text};
  const auto offer = [&](std::vector<lang::Step> steps) {
    std::string text = lang::Rewritten(program, steps).text();
    if (variants.size() < count && seen.insert(text).second)
      variants.push_back({std::move(steps), std::move(text)});
  };

  if (count >= setup.mutators.size()) {
    for (const lang::Mutator* mutator : setup.mutators)
      offer(lang::draw_steps(*mutator, {}, facts, functions, random));
    for (const lang::Mutator* mutator : setup.mutators) {
      if (!mutator->needs_dead_site) continue;
      std::vector<lang::NodeId> sites = lang::sites_of(*mutator, facts, functions);
      random.shuffle(sites);
      sites.resize(std::min(sites.size(), count / 4));
      for (const lang::NodeId site : sites)
        offer({lang::make_step(mutator->name, program, site, mutator->rewrite(facts, site, random))});
    }
  }
  // A tiny program has only so many variants.
  for (int misses = 0; variants.size() < count && misses < 20;) {
    const std::size_t before = variants.size();
    offer(draw_variant(setup, facts, functions, random));
    misses = variants.size() == before ? misses + 1 : 0;
  }
  return variants;
}

std::vector<std::string> lines_of(const std::vector<lang::Step>& steps) {
  std::vector<std::string> lines;
  std::ranges::transform(steps, std::back_inserter(lines), lang::to_line);
  return lines;
}

}  // namespace emifuzz::oracles::c
