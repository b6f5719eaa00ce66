#pragma once

#include <optional>

#include "oracles/c/check/variants.h"
#include "oracles/c/expect/expectation.h"

namespace emifuzz::oracles::c {

struct Confirmation {
  Verdict verdict;
  std::optional<Failure> failure;
  /// This is set if no verdict can rest on the source.
  std::optional<Refusal> refusal;
  /// If the build differs from the reference and is not wrong, this says why.
  std::optional<Explanation> explanation;
  /// A correct build does this. If the explanation has a fix, that is a build with the fix.
  Behaviour expected;
};

/// Builds one side of a program alone and says whether the compiler got it right. Every failure of the C
/// domain comes from here. A crash or a hang that takes no linking comes back as a compile-only case.
Confirmation judge(const Executor& executor, const Project& source, const Side& side, const Words& flags);

/// Judges the program as it stands.
inline Confirmation judge(const Executor& executor, const Project& project, const Words& flags) {
  return judge(executor, project, {.text = project.text()}, flags);
}

/// Returns the relation that a side stands for under these flags.
std::string_view relation_of(const Side& side, const Words& flags);

/// A side that the compiler under test rejects gets this reason.
inline constexpr std::string_view kRejected = "the compiler rejects it";

}  // namespace emifuzz::oracles::c
