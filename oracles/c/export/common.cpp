#include "oracles/c/export/common.h"

#include <algorithm>

#include "mutators/c/step.h"
#include "targets/cc/training.h"

namespace emifuzz::oracles::c {

bool is_clang(const BugReport& bug) { return bug.target.version.starts_with("clang"); }

bool is_wrong_code(const BugReport& bug) { return bug.failure.kind == FailureKind::wrong_result; }

/// A regression keeps no path, so it goes by the family that its version names.
std::string compiler_of(const BugReport& bug) {
  const TargetInfo& target = bug.target;
  return target.location.empty() ? target.version.substr(0, target.version.find(' ')) : target.location;
}

bool is_split(const Failure& failure) { return contains(failure.repro, mutators::c::kBeginFile); }

bool is_trained(const Failure& failure) {
  return std::ranges::count(failure.flags, targets::cc::kProfileUse) != 0;
}

}  // namespace emifuzz::oracles::c
