#include "oracles/sql/check/planner.h"

#include <algorithm>

namespace emifuzz::oracles::sql {
namespace {

/// A shared preparation pays only if most queries of a case use it, so the case takes it for all or for none.
/// Of this many cases, its weight says how many take it.
constexpr int kSharingOdds = 24;

std::vector<const Node*> sites_for(const Relation& relation, const Subject& subject,
                                   std::vector<const Node*> nodes) {
  if (!relation.suits(subject)) return {};
  std::erase_if(nodes, [&](const Node* node) { return !relation.applies(subject, *node); });
  return nodes;
}

}  // namespace

Planner::Planner(std::span<const Relation* const> relations, const mutators::Emphasis& emphasis,
                 m::Generator& generator)
    : relations_(relations), generator_(generator) {
  mutators::Random& random = generator.random();
  const bool all_share = std::ranges::all_of(relations, [](const Relation* relation) {
    return relation->shares_preparation || relation->weight == 0;
  });
  for (const Relation* relation : relations) {
    const int weight = relation->weight * emphasis.of(relation->info.name);
    const bool taken = relation->shares_preparation &&
                       (all_share || random.between(1, kSharingOdds * mutators::Emphasis::kUsual) <= weight);
    shared_variants_.push_back(taken ? random.below(relation->variants) : relation->variants);
    weights_.push_back(relation->shares_preparation ? 0 : weight);
  }
}

void Planner::try_step(const Subject& subject, const Relation& relation, const Node& site,
                       std::size_t variant, std::vector<Plan>& plans) {
  Step step{std::string(relation.info.name), site.id, variant};
  if (relation.invent != nullptr) {
    // New aliases are numbered past every alias that the query can have.
    generator_.begin(1, static_cast<int>(subject.analysis.sites().size()));
    step.arguments = relation.invent(subject, site, generator_);
  }
  std::optional<Experiment> experiment = relation.derive(subject, site, step);
  if (!experiment || (experiment->source == experiment->follow_up && experiment->preparation.empty() &&
                      experiment->expect != Expectation::same_on_baseline))
    return;
  experiment = relation.as_written(subject, std::move(*experiment));
  if (std::ranges::any_of(plans, [&](const Plan& plan) { return plan.experiment == *experiment; })) return;
  plans.push_back({&relation, std::move(step), std::move(*experiment)});
}

std::vector<Plan> Planner::sample(const Subject& subject, int count) {
  mutators::Random& random = generator_.random();
  std::vector<Plan> plans;
  plans.reserve(2 * static_cast<std::size_t>(count));
  std::vector<int> weights = weights_;
  const std::vector<const Node*> nodes = m::nodes_where(subject.query, std::mem_fn(&Node::present));
  for (int tries = 3 * count; tries > 0 && std::ssize(plans) < count; --tries) {
    if (std::ranges::all_of(weights, [](int weight) { return weight == 0; })) break;
    const std::size_t chosen = random.weighted(weights);
    const Relation& relation = *relations_[chosen];
    const std::vector<const Node*> sites = sites_for(relation, subject, nodes);
    if (sites.size() * relation.variants <= 1) weights[chosen] = 0;
    if (sites.empty()) continue;
    const Node& site = *random.pick(sites);
    try_step(subject, relation, site, random.below(relation.variants), plans);
  }
  for (std::size_t place = 0; place < relations_.size(); ++place) {
    const Relation& relation = *relations_[place];
    if (shared_variants_[place] < relation.variants && relation.suits(subject) &&
        relation.applies(subject, subject.query)) {
      try_step(subject, relation, subject.query, shared_variants_[place], plans);
    }
  }
  return plans;
}

std::vector<Plan> Planner::survey(const Subject& subject, std::size_t count,
                                  std::span<const std::string_view> only) {
  std::vector<Plan> plans;
  for (const Relation* relation : relations_) {
    if (relation->weight == 0 || (!only.empty() && std::ranges::count(only, relation->info.name) == 0))
      continue;
    std::vector<std::pair<const Node*, std::size_t>> choices;
    for (const Node* site :
         sites_for(*relation, subject, m::nodes_where(subject.query, std::mem_fn(&Node::present)))) {
      for (std::size_t variant = 0; variant < relation->variants; ++variant)
        choices.emplace_back(site, variant);
    }
    generator_.random().shuffle(choices);
    // With invented arguments, the same site and variant give another step each time.
    const std::size_t tries = std::min(count, choices.size() * (relation->invent != nullptr ? 4 : 1));
    for (std::size_t tried = 0; tried < tries; ++tried) {
      const auto [site, variant] = choices[tried % choices.size()];
      try_step(subject, *relation, *site, variant, plans);
    }
  }
  return plans;
}

}  // namespace emifuzz::oracles::sql
