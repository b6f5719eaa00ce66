#pragma once

#include <optional>
#include <string>

#include "oracles/c/plan.h"
#include "oracles/c/truth.h"

namespace emifuzz::oracles::c {

struct Judgement {
  Verdict verdict;
  std::optional<Failure> failure;
  cc::Build build;
};

/// Compiles one side of a program alone and compares it with the truth about the source. Every failure of
/// the C domain comes from here.
Judgement judge(const Workbench& bench, const lang::Program& source, const Truth& truth, const Side& side,
                const cc::Job& job);

/// The reason of the verdict on a side that the compiler under test rejects.
inline constexpr std::string_view kRejected = "the compiler rejects it";

}  // namespace emifuzz::oracles::c
