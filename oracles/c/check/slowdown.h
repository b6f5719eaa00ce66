#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "oracles/c/executor.h"

namespace emifuzz::oracles::c {

/// Adds to `report` whether some variants that hide nothing from an optimiser take tenfold the source's time
/// to compile or to run, or the other way round. Of a suite, single functions are only compiled.
void check_time(const Executor& executor, const std::string& name, const ParsedProject& parsed,
                const CheckOptions& options, const std::vector<Words>& flag_sets, Report& report);

/// The reproducer of a slowdown holds both sides. It is the slow one unless this flag is given.
inline constexpr std::string_view kFastSideFlag = "-DEMIFUZZ_FAST";

bool states_slowdown(std::string_view text);
Report check_stated_slowdown(const Executor& executor, const std::string& text,
                             const std::vector<Words>& flag_sets);

/// Returns the failure with as few of its steps as still show it.
Failure shrink_slowdown(const Executor& executor, const Failure& failure, const ShrinkOptions& options);

}  // namespace emifuzz::oracles::c
