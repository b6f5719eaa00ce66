#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "oracles/c/expect/validate.h"

namespace emifuzz::oracles::c {

/// Why two builds of a program may differ though both are correct.
struct Explanation {
  /// One of a few fixed phrases, as they are counted.
  std::string reason;
  lang::Location location;
  /// The flags that take this freedom from the compiler, if there are any.
  Words cure;
  /// The program has no one right result, since that depends on an order of evaluation.
  bool is_order = false;
};

/// What a correct build by the compiler under test does. It is the reference's behaviour, unless the program
/// depends on a choice that the two compilers make differently.
struct Expectation {
  Behaviour behaviour;
  /// That choice, if there is one.
  std::optional<Explanation> choice;
  /// No other compiler can imitate the choice, so `behaviour` is the compiler's own at -O0.
  bool is_own = false;
  /// What the program does under the other orders of evaluation.
  std::vector<Behaviour> alternatives;
  /// The program as the preprocessor of the compiler under test reads it, and what the reference says of
  /// that.
  ParsedProject parsed;
  std::shared_ptr<const ReferenceResult> reference;
  /// If set, that program has undefined behaviour, and nothing can be expected.
  std::optional<Explanation> obstacle;
};

/// Costs several builds, so it is asked only once two results differ.
Expectation find_expectation(const Workbench& bench, const ParsedProject& parsed,
                             std::shared_ptr<const ReferenceResult> reference, const Words& flags);

/// The project with the branches and the predefined macros that the compiler under test has under `flags`
/// written into it. A source on which it agrees with the reference stays as it is.
Project with_target_macros(const Workbench& bench, const Project& project, const Words& flags);

/// The first hazard of this kind in code that may have run.
std::optional<Explanation> find_hazard(const ParsedProject& parsed, const ReferenceResult& reference,
                                       lang::Hazard::Kind kind);

/// Of a build by Clang 19 without sanitizers; nothing if it does not build.
std::optional<Behaviour> run_unsanitized(const Workbench& bench, const Project& project, double run_seconds,
                                         const Words& more_flags = {});

}  // namespace emifuzz::oracles::c
