#pragma once

#include <optional>
#include <string>

#include "oracles/c/check/variants.h"
#include "oracles/c/expect/expectation.h"

namespace emifuzz::oracles::c {

struct Judgement {
  Verdict verdict;
  std::optional<Failure> failure;
  /// Set if no verdict can rest on the source.
  std::optional<Refusal> refusal;
  /// Why the build may differ from the reference, if it does and is not wrong.
  std::optional<Explanation> explanation;
  /// What a correct build does. With an explanation that has a cure, this goes for a build with the cure.
  Behaviour expected;
};

/// Builds one side of a program alone and says whether the compiler got it right. Every failure of the C
/// domain comes from here. A crash or a hang that takes no linking comes back as a compile-only case.
Judgement judge(const Workbench& bench, const Project& source, const Side& side, const Words& flags);

/// The same for the program as it stands.
Judgement judge(const Workbench& bench, const Project& project, const Words& flags);

/// The relation that a side stands for under these flags.
std::string_view relation_of(const Side& side, const Words& flags);

/// The reason of the verdict on a side that the compiler under test rejects.
inline constexpr std::string_view kRejected = "the compiler rejects it";

}  // namespace emifuzz::oracles::c
