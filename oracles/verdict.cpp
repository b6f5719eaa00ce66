#include "oracles/verdict.h"

#include <algorithm>
#include <array>

namespace emifuzz::oracles {
namespace {

constexpr std::array<std::string_view, 6> kKindNames = {"wrong-result", "crash",          "hang",
                                                        "corruption",   "internal-error", "slowdown"};

}  // namespace

std::string_view name_of(FailureKind kind) { return kKindNames.at(static_cast<std::size_t>(kind)); }

std::optional<FailureKind> failure_kind_named(std::string_view name) {
  const auto* found = std::find(kKindNames.begin(), kKindNames.end(), name);
  if (found == kKindNames.end()) return std::nullopt;
  return static_cast<FailureKind>(found - kKindNames.begin());
}

}  // namespace emifuzz::oracles
