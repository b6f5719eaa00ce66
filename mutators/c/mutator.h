#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "mutators/c/analysis/control_flow.h"
#include "mutators/c/analysis/dependencies.h"
#include "mutators/c/analysis/effects.h"
#include "mutators/c/probes.h"
#include "mutators/c/step.h"
#include "mutators/category.h"
#include "mutators/random.h"

namespace emifuzz::mutators::c {

/// `Facts` holds what a mutator may know of a program.
struct Facts {
  const Program& program;
  const ControlFlow& flow;
  const EffectAnalysis& effects;
  const Dependencies& dependencies;
  const Profile& profile;
  /// `splice` takes code from this program.
  const Program& donor;
  /// The compiler under test takes GNU C. Otherwise rewrites keep to C99.
  bool has_extensions = true;
};

/// `Analyses` holds the facts that follow from a program's text. The program must outlive them.
struct Analyses {
  explicit Analyses(const Program& subject)
      : program(subject), flow(subject), effects(subject), dependencies(subject) {}

  [[nodiscard]] Facts with(const Profile& profile, const Program& donor, bool has_extensions = true) const {
    return {program, flow, effects, dependencies, profile, donor, has_extensions};
  }

  const Program& program;
  ControlFlow flow;
  EffectAnalysis effects;
  Dependencies dependencies;
};

/// A `Mutator` changes a program without changing what it does on the profiled inputs. Each has a file under
/// transforms/, a name in the list in mutator.cpp, and a file of tests in tests/mutators/c/transforms/.
struct Mutator {
  std::string_view name;
  std::string_view category;
  std::string_view rule;
  std::string_view precondition;
  /// This is asked only of nodes inside functions that have editable text and are not frozen.
  bool (*applies)(const Facts&, NodeId);
  Rewrite (*rewrite)(const Facts&, NodeId, Random&);
  /// The rewrite is right only on inputs that do not reach its site.
  bool needs_dead_site = false;
  /// The rewrite is right only on inputs that keep variables within their profiled ranges.
  bool needs_values = false;
  /// The rewrite may move code or storage, which could upset another such step; so a function gets only one.
  bool is_structural = true;
  /// The rewrite hides no value, adds no work and keeps the order of reads, so it should cost no time.
  bool is_neutral = false;
  /// The rewrite adds code or a call that the compiler cannot remove, which keeps it from many optimisations.
  bool is_barrier = false;
  /// The rewrite is GNU C.
  bool needs_extensions = false;
  /// This is the mutator's share of the variants that are drawn at random.
  int weight = 10;

  [[nodiscard]] Step step_at(const Facts& facts, NodeId site, Random& random) const {
    return make_step(name, facts.program, site, rewrite(facts, site, random));
  }
  /// Tells whether the variants are right only on the inputs that were profiled.
  [[nodiscard]] bool uses_profile() const { return needs_dead_site || needs_values; }
};

std::span<const Mutator* const> all_mutators();
const Mutator* mutator_named(std::string_view name);

/// Returns the nodes of these functions at which a mutator applies.
std::vector<NodeId> sites_of(const Mutator& mutator, const Facts& facts,
                             const std::vector<NodeId>& functions);

/// Draws the steps of one variant: first one or a few of `mutator`, and at times some of `others`. There are
/// none if `mutator` applies nowhere.
std::vector<Step> draw_steps(const Mutator& mutator, std::span<const Mutator* const> others,
                             const Facts& facts, const std::vector<NodeId>& functions, Random& random);

/// Returns an `int` expression that is zero, though no compiler can know it, with its declaration.
Rewrite opaque_zero(Random& random);

}  // namespace emifuzz::mutators::c
