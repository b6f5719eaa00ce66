#include "oracles/c/check/variants.h"

#include <algorithm>

#include "mutators/c/analysis/distance.h"
#include "mutators/c/bundle.h"
#include "mutators/c/generator/generate.h"
#include "oracles/c/expect/validate.h"

namespace emifuzz::oracles::c {
namespace {

constexpr std::size_t kDonorUnits = 16;

/// Only statements on plain integers can be spliced, and these families have most of them.
std::string donor_text(mutators::Random& random) {
  return lang::SuiteGenerator([](std::string_view) { return false; },
                              {.families = {"tangle", "counters", "induction", "switch"}})
      .generate(kDonorUnits, random);
}
/// Each link of a chain costs a build of the reference, so there is one chain for this many variants.
constexpr std::size_t kVariantsPerChain = 64;
/// A link is the one of so many candidates that is farthest from the source.
constexpr int kCandidatesPerLink = 3;
/// Looking for sites costs more than compiling does, so a variant of a long file keeps to about so many
/// nodes.
constexpr std::size_t kNodesPerVariant = 3000;
constexpr std::size_t kLeastTurnsPerSource = 2;

/// Returns the functions that ran, and those that they name. A change to any other cannot show.
std::vector<NodeId> relevant_functions(const Program& program, const Profile& profile) {
  std::vector<NodeId> functions = program.functions();
  if (profile.reached.empty()) return functions;
  std::set<NodeId> relevant;
  for (const NodeId function : functions) {
    if (!profile.has_entered(program, function)) continue;
    for (const NodeId id : program.subtree(function))
      if (program[id].symbol != lang::kNone) relevant.insert(program.symbol_of(id).definition);
  }
  std::erase_if(functions, [&](NodeId function) { return !relevant.contains(function); });
  return functions;
}

/// Returns all the functions, or a sample in which the long ones are likelier.
std::vector<NodeId> some_of(const std::vector<NodeId>& functions, const Program& program,
                            mutators::Random& random) {
  std::vector<int> sizes;
  std::size_t total = 0;
  for (const NodeId function : functions) total += sizes.emplace_back(program[function].end - function);
  if (total <= kNodesPerVariant) return functions;
  std::vector<NodeId> chosen;
  for (total = 0; total < kNodesPerVariant;) {
    const std::size_t index = random.weighted(sizes);
    chosen.push_back(functions[index]);
    total += std::exchange(sizes[index], 0);
  }
  return chosen;
}

}  // namespace

class VariantGenerator::SourceVariants {
 public:
  SourceVariants(const Executor& executor, const ParsedProject& parsed, std::size_t source,
                 const Profile& profile, const Program& donor, mutators::Random& random,
                 std::size_t chain_after)
      : executor_(executor),
        parsed_(parsed),
        source_(source),
        program_(*parsed.programs[source]),
        profile_(profile),
        donor_(donor),
        functions_(relevant_functions(program_, profile)),
        random_(random),
        seen_({key_of(program_.text)}),
        next_chain_(chain_after) {}

  /// Returns this source's share of the variants, which is zero if it has none to give.
  [[nodiscard]] int weight() const {
    if (functions_.empty() || is_exhausted_) return 0;
    return 1 + static_cast<int>(
                   std::ranges::count_if(profile_.reached, [](const auto& probe) { return probe.second; }));
  }

  std::vector<Side> next(std::size_t count) {
    if (!analyses_) analyses_.emplace(program_);
    const lang::Facts facts = analyses_->with(profile_, donor_, executor_.setup.has_extensions());
    const std::vector<const lang::Mutator*>& mutators = executor_.setup.mutators;
    const bool is_first = seen_.size() == 1;
    count_ = count;
    if (const lang::Mutator* prune = lang::mutator_named("prune"); is_among(prune, mutators))
      add_pruned(*prune, facts);
    if (seen_.size() > next_chain_ && count > executor_.setup.depth) {
      next_chain_ += kVariantsPerChain;
      // The builds for a fresh profile would be a tenth of a short program's whole check.
      add_chain(/*takes_profiles=*/!is_first || count < kVariantsPerChain);
    }
    if (is_first && count >= variants_.size() + mutators.size())
      for (const lang::Mutator* mutator : mutators)
        offer(lang::draw_steps(*mutator, {}, facts, some_of(functions_, program_, random_), random_));
    // A tiny program has only so many variants.
    for (int misses = 0; variants_.size() < count && !is_exhausted_; is_exhausted_ = misses == 20)
      misses = offer(draw_variant(executor_.setup, executor_.setup.mutators, facts,
                                  some_of(functions_, program_, random_), random_))
                   ? 0
                   : misses + 1;
    return std::exchange(variants_, {});
  }

 private:
  bool offer(Side side) {
    if (variants_.size() == count_ || !seen_.insert(key_of(side.text)).second) return false;
    side.source = source_;
    variants_.push_back(std::move(side));
    return true;
  }

  bool offer(std::vector<Step> steps) {
    std::string text = lang::Rewritten(program_, steps).text();
    return offer(Side{std::move(steps), std::move(text)});
  }

  /// A bug often needs one dead statement gone and its neighbours kept. So in a short program each variant
  /// prunes one in each function, and the next variant prunes the next. In a long one that would rarely
  /// change the code, and each dead statement goes with a chance that is drawn for the variant.
  void add_pruned(const lang::Mutator& prune, const lang::Facts& facts) {
    const bool is_long = program_.nodes.size() > kNodesPerVariant;
    const std::size_t turns = is_long ? (count_ + random_.below(3)) / 3 : count_ / 6;
    std::vector<std::vector<NodeId>> dead;
    for (const NodeId function : turns == 0 ? std::vector<NodeId>() : functions_)
      random_.shuffle(dead.emplace_back(lang::sites_of(prune, facts, {function})));
    for (std::size_t turn = 0; turn < turns; ++turn) {
      const int chance = is_long ? random_.between(5, 100) : 0;
      std::vector<Step> steps;
      for (const std::vector<NodeId>& sites : dead)
        for (std::size_t index = 0; index < sites.size(); ++index)
          if (is_long ? random_.percent(chance) : index == turn)
            steps.push_back(prune.step_at(facts, sites[index], random_));
      offer(std::move(steps));
    }
  }

  /// Returns the variant of `parent` that differs most from the source, and its program.
  std::optional<std::pair<Side, Program>> next_link(const ParsedProject& parent, const Profile& profile,
                                                    std::size_t generation) {
    const Program& program = parent.first();
    const lang::Analyses analyses(program);
    const std::vector<NodeId> functions = relevant_functions(program, profile);
    std::optional<std::pair<Side, Program>> best;
    double farthest = -1;
    for (int candidate = 0; candidate < kCandidatesPerLink; ++candidate) {
      Side side{draw_variant(executor_.setup, executor_.setup.mutators,
                             analyses.with(profile, donor_, executor_.setup.has_extensions()),
                             some_of(functions, program, random_), random_)};
      side.text = lang::Rewritten(program, side.steps).text();
      // The next steps could not tell which of two files their support belongs in.
      if (side.steps.empty() || lang::has_second_file(side.text)) continue;
      // The next steps will bring along the same names again.
      lang::Parsed parsed =
          executor_.setup.parse(lang::make_piece(side.text, {}, generation), parent.project);
      const double distance = parsed.program ? lang::distance(program_, *parsed.program) : -1;
      if (distance <= farthest) continue;
      farthest = distance;
      best.emplace(std::move(side), std::move(*parsed.program));
    }
    return best;
  }

  void add_chain(bool takes_profiles) {
    ParsedProject parent = parsed_.with_first(source_);
    std::string lineage;
    for (std::size_t generation = 0; generation <= executor_.setup.depth; ++generation) {
      Profile profile = generation == 0 ? profile_ : Profile();
      if (generation > 0 && takes_profiles && !profile_.reached.empty())
        profile = take_profiles(executor_, parent, lang::ProbeDepth::variables).front();
      auto link = next_link(parent, profile, generation);
      if (!link) return;
      Side& side = link->first;
      if (generation > 0) side.parent = parent.project.text();
      side.lineage = lineage;
      lineage = side.label() + "+";
      if (!offer(std::move(side))) return;
      parent.project.sources.front().text = link->second.text;
      parent.programs.front() = std::make_shared<const Program>(std::move(link->second));
    }
  }

  Executor executor_;
  const ParsedProject& parsed_;
  std::size_t source_;
  const Program& program_;
  const Profile& profile_;
  const Program& donor_;
  std::vector<NodeId> functions_;
  mutators::Random& random_;
  std::set<std::uint64_t> seen_;
  std::size_t next_chain_;
  std::optional<lang::Analyses> analyses_;
  bool is_exhausted_ = false;
  /// The current call has made these variants, and is to make `count_`.
  std::vector<Side> variants_;
  std::size_t count_ = 0;
};

VariantGenerator::VariantGenerator(const Executor& executor, const ParsedProject& parsed,
                                   const std::vector<Profile>& profiles, mutators::Random& random,
                                   std::optional<std::size_t> chain_after)
    : random_(random), donor_(executor.setup.parse(donor_text(random)).program.value_or(Program{})) {
  for (std::size_t source = 0; source < profiles.size(); ++source) {
    if (!parsed.programs[source] || executor.setup.mutators.empty()) continue;
    auto generator = std::make_unique<SourceVariants>(executor, parsed, source, profiles[source], donor_,
                                                      random, chain_after.value_or(SIZE_MAX));
    if (generator->weight() > 0) sources_.push_back(std::move(generator));
  }
  std::ranges::sort(sources_, std::greater(), &SourceVariants::weight);
}

VariantGenerator::~VariantGenerator() = default;

std::vector<Side> VariantGenerator::next(std::size_t count) {
  std::vector<Side> variants;
  while (variants.size() < count) {
    std::vector<int> weights;
    for (const auto& source : sources_) weights.push_back(source->weight());
    if (std::ranges::count(weights, 0) == std::ssize(weights)) break;
    std::vector<std::size_t> shares(sources_.size());
    for (std::size_t left = count - variants.size(); left > 0; --left, ++turns_)
      ++shares[turns_ < kLeastTurnsPerSource * shares.size() ? turns_ % shares.size()
                                                             : random_.weighted(weights)];
    for (std::size_t index = 0; index < shares.size(); ++index)
      if (shares[index] > 0)
        std::ranges::move(sources_[index]->next(shares[index]), std::back_inserter(variants));
  }
  return variants;
}

std::vector<Side> near_variants(const Executor& executor, const ParsedProject& parsed, const Profile& profile,
                                std::size_t count) {
  mutators::Random random(0);
  const std::vector<Profile> profiles = {profile};
  return VariantGenerator(executor, parsed, profiles, random, std::nullopt).next(count);
}

std::string Side::label() const {
  std::string names = lineage;
  for (const Step& step : steps)
    if (!mentions("+" + names, "+" + step.mutator + "+")) names += step.mutator + "+";
  return names.substr(0, names.size() - 1);
}

std::string_view Side::relation_of(const std::vector<Step>& steps) {
  const lang::Mutator* mutator = steps.empty() ? nullptr : lang::mutator_named(steps.front().mutator);
  return mutator == nullptr ? kReferenceRelation : mutator->name;
}

std::vector<Step> draw_variant(const Setup& setup, Mutators mutators, const lang::Facts& facts,
                               const std::vector<NodeId>& functions, mutators::Random& random) {
  std::vector<int> weights;
  for (const lang::Mutator* mutator : mutators)
    weights.push_back(mutator->weight * setup.steering.emphasis.of(mutator->name));
  for (std::size_t left = weights.size(); left > 0; --left) {
    const std::size_t index = random.weighted(weights);
    auto steps = lang::draw_steps(*mutators[index], mutators, facts, functions, random);
    if (!steps.empty()) return steps;
    weights[index] = 0;
  }
  return {};
}

std::vector<std::string> lines_of(const std::vector<Step>& steps) {
  std::vector<std::string> lines;
  std::ranges::transform(steps, std::back_inserter(lines), lang::to_line);
  return lines;
}

std::vector<Step> steps_of(const std::vector<std::string>& lines) {
  std::vector<Step> steps;
  for (const std::string& line : lines)
    if (auto step = lang::step_from_line(line)) steps.push_back(std::move(*step));
  return steps;
}

}  // namespace emifuzz::oracles::c
