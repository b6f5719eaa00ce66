#include "mutators/c/mutator.h"

#include <algorithm>
#include <array>
#include <set>

namespace emifuzz::mutators::c {

// This is the only list of the mutators. Each is defined in its file under transforms/.
#define EMIFUZZ_MUTATORS                                                                                     \
  kPrune, kDeadCode, kSplice, kFalseBlock, kTrueGuard, kRestore, kIdentity, kIdentityCall, kOpaqueValue,     \
      kConstantValue, kBranchForm, kSwitchForm, kLoopForm, kStorage, kInlining, kSwapStatements,             \
      kSwapFunctions, kSwapFields, kSwapCases, kSwapOperands, kInvertBranch, kMirror, kDeMorgan,             \
      kReverseLoop, kInduction, kEncode, kEncodeCondition, kOutline, kInline, kSplitLoop, kFuseLoops, kPeel, \
      kUnroll, kAggregate, kScatter, kSplitFile
extern const Mutator EMIFUZZ_MUTATORS;

std::span<const Mutator* const> all_mutators() {
  static constexpr auto kTable = [](const auto&... mutators) {
    return std::array{&mutators...};
  }(EMIFUZZ_MUTATORS);
  return kTable;
}

const Mutator* mutator_named(std::string_view name) {
  const auto found = std::ranges::find(all_mutators(), name, &Mutator::name);
  return found == all_mutators().end() ? nullptr : *found;
}

std::vector<NodeId> sites_of(const Mutator& mutator, const Facts& facts,
                             const std::vector<NodeId>& functions) {
  std::vector<NodeId> sites;
  if (mutator.needs_extensions && !facts.has_extensions) return sites;
  for (const NodeId function : functions) {
    for (const NodeId id : facts.program.subtree(function)) {
      const Node& node = facts.program[id];
      if (!node.range.empty() && !node.is_frozen && mutator.applies(facts, id)) sites.push_back(id);
    }
  }
  return sites;
}

std::vector<Step> draw_steps(const Mutator& mutator, std::span<const Mutator* const> others,
                             const Facts& facts, const std::vector<NodeId>& functions, Random& random) {
  std::vector<Step> steps;
  std::set<NodeId> taken;
  std::set<NodeId> restructured;
  const auto draw = [&](const Mutator& chosen) {
    std::vector<NodeId> sites = sites_of(chosen, facts, functions);
    random.shuffle(sites);
    // Most variants get few steps, as a change may as well hide a bug as expose one. Long programs get more.
    std::size_t most = random.percent(70) ? 2 : 3 + (sites.size() / 4);
    // Bugs are local, so a variant of many functions may as well try something in several.
    most += functions.size() / 3;
    sites.resize(std::min(sites.size(), 1 + random.below(most)));
    for (const NodeId site : sites) {
      if (chosen.is_structural && !restructured.insert(facts.program.root_of(site)).second) continue;
      if (taken.insert(site).second) steps.push_back(chosen.step_at(facts, site, random));
    }
  };
  draw(mutator);
  while (!steps.empty() && !others.empty() && random.percent(45))
    if (const Mutator& other = *random.pick(others); !other.is_structural) draw(other);
  return steps;
}

Rewrite opaque_zero(Random& random) {
  // Another file could write to `emi_zero`, but its loads can be merged and hoisted.
  if (random.percent(40)) return {"emi_volatile", "volatile int emi_volatile;"};
  return {"emi_zero", "int emi_zero;"};
}

}  // namespace emifuzz::mutators::c
