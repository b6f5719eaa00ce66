#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/c/workbench.h"

namespace emifuzz::oracles::c {

/// A program to compile: the source itself if it has no steps.
struct Side {
  std::vector<lang::Step> steps;
  std::string text;
  /// For a variant of a variant: the text that its steps apply to, and all the mutators that led there.
  std::string parent;
  std::string lineage;

  /// The names of its mutators, joined by "+".
  [[nodiscard]] std::string label() const;
  /// The mutator of the first step, or `kReferenceRelation`.
  [[nodiscard]] std::string_view relation() const { return relation_of(steps); }
  static std::string_view relation_of(const std::vector<lang::Step>& steps);
};

/// The steps of a variant of `functions`, from a mutator drawn by weight. Empty if none applies.
std::vector<lang::Step> draw_variant(const Setup& setup, const lang::Facts& facts,
                                     const std::vector<lang::NodeId>& functions, mutators::Random& random);

/// Up to `count` distinct variants of a whole program. If there is room, dead statements are pruned one by
/// one, each mutator gets a turn, and with chains some variants are mutated again.
std::vector<Side> plan_variants(const Workbench& bench, const lang::Program& program,
                                const lang::Profile& profile, std::size_t count, mutators::Random& random,
                                bool with_chains = true);

std::vector<std::string> lines_of(const std::vector<lang::Step>& steps);
/// A line that is no step is left out.
std::vector<lang::Step> steps_of(const std::vector<std::string>& lines);

}  // namespace emifuzz::oracles::c
