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

/// What a mutator may know of a program.
struct Facts {
  const Program& program;
  const ControlFlow& flow;
  const EffectAnalysis& effects;
  const Dependencies& dependencies;
  const Profile& profile;
  /// Holds other programs' functions, to take code from.
  const Program& donor;
  /// The compiler under test takes GNU C. Otherwise rewrites keep to C99.
  bool has_extensions = true;
};

/// The facts that follow from a program's text. The program must outlive them.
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

/// A way to change a program without changing what it does on the profiled inputs. Each lives in one file
/// under transforms/.
struct Mutator {
  std::string_view name;
  std::string_view category;
  std::string_view rule;
  std::string_view precondition;
  /// Asked only of nodes inside functions that have editable text and are not frozen.
  bool (*applies)(const Facts&, NodeId);
  Rewrite (*rewrite)(const Facts&, NodeId, Random&);
  /// The rewrite is right only on inputs that do not reach its site.
  bool needs_dead_site = false;
  /// The rewrite is right only on inputs that keep variables within their profiled ranges.
  bool needs_values = false;
  /// It moves code or storage, which could upset another such step; so a function gets one at most.
  bool is_structural = false;
  /// It hides no value, adds no work and reads memory in the same order, so its variants should be as fast.
  bool is_neutral = false;
  /// What it writes is GNU C.
  bool needs_extensions = false;
  /// Its share of the variants that are drawn at random.
  int weight = 10;
};

std::span<const Mutator* const> all_mutators();
const Mutator* mutator_named(std::string_view name);

/// Where a mutator applies within these functions.
std::vector<NodeId> sites_of(const Mutator& mutator, const Facts& facts,
                             const std::vector<NodeId>& functions);

/// The steps of one variant: one or a few of `mutator`, first, and at times some of `others`. Empty if
/// `mutator` applies nowhere.
std::vector<Step> draw_steps(const Mutator& mutator, std::span<const Mutator* const> others,
                             const Facts& facts, const std::vector<NodeId>& functions, Random& random);

/// An `int` that is zero, though no compiler can know it: the expression, and its declaration.
Rewrite opaque_zero(Random& random);

}  // namespace emifuzz::mutators::c
