#include "oracles/c/plan.h"

#include <algorithm>
#include <set>

#include "mutators/c/analysis/distance.h"
#include "mutators/c/bundle.h"
#include "mutators/c/generator/generate.h"
#include "oracles/c/truth.h"

namespace emifuzz::oracles::c {
namespace {

constexpr std::size_t kDonorUnits = 16;
/// Each link of a chain costs a build of the reference, so there is one chain for this many variants.
constexpr std::size_t kVariantsPerChain = 24;
/// A link is the one of so many candidates that is farthest from the source.
constexpr int kCandidatesPerLink = 4;

class Planner {
 public:
  Planner(const Workbench& bench, const lang::Program& program, const lang::Profile& profile,
          std::size_t count, mutators::Random& random)
      : bench_(bench),
        donor_(bench.setup.parse(lang::generate_suite(kDonorUnits, random, false))
                   .program.value_or(lang::Program{})),
        analyses_(program),
        facts_(analyses_.with(profile, donor_)),
        functions_(program.functions()),
        count_(count),
        random_(random),
        seen_({program.text}) {}

  std::vector<Side> run(bool with_chains) {
    const std::vector<const lang::Mutator*>& mutators = bench_.setup.mutators;
    if (const lang::Mutator* prune = lang::mutator_named("prune"); std::ranges::count(mutators, prune) != 0)
      prune_in_turn(*prune);
    for (std::size_t chain = 0;
         with_chains && chain < (count_ + (kVariantsPerChain * 3 / 4)) / kVariantsPerChain; ++chain)
      add_chain();
    if (count_ >= variants_.size() + mutators.size())
      for (const lang::Mutator* mutator : mutators)
        offer(lang::draw_steps(*mutator, {}, facts_, functions_, random_));
    // A tiny program has only so many variants.
    for (int misses = 0; variants_.size() < count_ && misses < 20;)
      misses = offer(draw_variant(bench_.setup, facts_, functions_, random_)) ? 0 : misses + 1;
    return std::move(variants_);
  }

 private:
  bool offer(Side side) {
    if (variants_.size() == count_ || !seen_.insert(side.text).second) return false;
    variants_.push_back(std::move(side));
    return true;
  }

  bool offer(std::vector<lang::Step> steps) {
    std::string text = lang::Rewritten(facts_.program, steps).text();
    return offer(Side{std::move(steps), std::move(text)});
  }

  /// A bug often needs one dead statement gone and its neighbours kept. So each variant prunes one in each
  /// function, and the next variant prunes the next.
  void prune_in_turn(const lang::Mutator& prune) {
    std::vector<std::vector<lang::Step>> turns(count_ / 6);
    for (const lang::NodeId function : functions_) {
      std::vector<lang::NodeId> sites = lang::sites_of(prune, facts_, {function});
      random_.shuffle(sites);
      for (std::size_t turn = 0; turn < std::min(turns.size(), sites.size()); ++turn)
        turns[turn].push_back(lang::make_step(prune.name, facts_.program, sites[turn],
                                              prune.rewrite(facts_, sites[turn], random_)));
    }
    for (std::vector<lang::Step>& steps : turns) offer(std::move(steps));
  }

  /// The variant of `parent` that differs most from the source, and its program.
  std::optional<std::pair<Side, lang::Program>> next_link(const lang::Program& parent,
                                                          const lang::Profile& profile,
                                                          std::size_t generation) {
    const lang::Analyses analyses(parent);
    std::optional<std::pair<Side, lang::Program>> best;
    double farthest = -1;
    for (int candidate = 0; candidate < kCandidatesPerLink; ++candidate) {
      Side side{draw_variant(bench_.setup, analyses.with(profile, donor_), parent.functions(), random_)};
      side.text = lang::Rewritten(parent, side.steps).text();
      // The next steps could not tell which of two files their support belongs in.
      if (side.steps.empty() || side.text.find(lang::kBeginFile) != std::string::npos) continue;
      // The next steps will bring along the same names again.
      lang::Parsed parsed = bench_.setup.parse(lang::make_piece(side.text, {}, generation));
      const double distance = parsed.program ? lang::distance(facts_.program, *parsed.program) : -1;
      if (distance <= farthest) continue;
      farthest = distance;
      best.emplace(std::move(side), std::move(*parsed.program));
    }
    return best;
  }

  void add_chain() {
    lang::Program parent = facts_.program;
    std::string lineage;
    for (std::size_t generation = 0; generation <= bench_.setup.depth; ++generation) {
      // The new code has to be probed too. Without `main` nothing runs, and nothing is known.
      const bool is_probed = generation > 0 && parent.function_named("main");
      auto link = next_link(
          parent, is_probed ? take_profile(bench_, parent, lang::ProbeDepth::variables) : facts_.profile,
          generation);
      if (!link) return;
      Side& side = link->first;
      if (generation > 0) side.parent = parent.text;
      side.lineage = lineage;
      lineage = side.label() + "+";
      if (!offer(std::move(side))) return;
      parent = std::move(link->second);
    }
  }

  Workbench bench_;
  lang::Program donor_;
  lang::Analyses analyses_;
  lang::Facts facts_;
  std::vector<lang::NodeId> functions_;
  std::size_t count_;
  mutators::Random& random_;
  std::set<std::string> seen_;
  std::vector<Side> variants_;
};

}  // namespace

std::string Side::label() const {
  std::string names = lineage;
  for (const lang::Step& step : steps)
    if (("+" + names).find("+" + step.mutator + "+") == std::string::npos) names += step.mutator + "+";
  return names.substr(0, names.size() - 1);
}

std::string_view Side::relation_of(const std::vector<lang::Step>& steps) {
  const lang::Mutator* mutator = steps.empty() ? nullptr : lang::mutator_named(steps.front().mutator);
  return mutator == nullptr ? kReferenceRelation : mutator->name;
}

std::vector<lang::Step> draw_variant(const Setup& setup, const lang::Facts& facts,
                                     const std::vector<lang::NodeId>& functions, mutators::Random& random) {
  std::vector<int> weights;
  for (const lang::Mutator* mutator : setup.mutators)
    weights.push_back(mutator->weight * setup.steering.emphasis.of(mutator->name));
  for (std::size_t left = weights.size(); left > 0; --left) {
    const std::size_t index = random.weighted(weights);
    auto steps = lang::draw_steps(*setup.mutators[index], setup.mutators, facts, functions, random);
    if (!steps.empty()) return steps;
    weights[index] = 0;
  }
  return {};
}

std::vector<Side> plan_variants(const Workbench& bench, const lang::Program& program,
                                const lang::Profile& profile, std::size_t count, mutators::Random& random,
                                bool with_chains) {
  return Planner(bench, program, profile, count, random).run(with_chains);
}

std::vector<std::string> lines_of(const std::vector<lang::Step>& steps) {
  std::vector<std::string> lines;
  std::ranges::transform(steps, std::back_inserter(lines), lang::to_line);
  return lines;
}

std::vector<lang::Step> steps_of(const std::vector<std::string>& lines) {
  std::vector<lang::Step> steps;
  for (const std::string& line : lines)
    if (auto step = lang::step_from_line(line)) steps.push_back(std::move(*step));
  return steps;
}

}  // namespace emifuzz::oracles::c
