#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "mutators/c/step.h"

namespace emifuzz::mutators::c {

/// This goes before an instrumented text, and leaves its line numbers alone.
inline constexpr std::string_view kProbePrelude =
    "void __emi_hit(int); long long __emi_value(int, long long);\n#line 1\n";

/// The bounds are those of the values after conversion to `long long`.
struct ValueRange {
  std::int64_t low = 0;
  std::int64_t high = 0;
};

/// A `Profile` holds what the probes saw.
struct Profile {
  /// This tells whether control came to the top of a probed statement, or to the end of a function's body.
  std::map<NodeId, bool> reached;
  /// This has an entry for each probed expression that was evaluated.
  std::map<NodeId, ValueRange> values;

  /// Returns false only where a probe says so.
  [[nodiscard]] bool was_reached(NodeId statement) const;
  [[nodiscard]] bool has_entered(const Program& program, NodeId function) const;
  /// Returns false only if the statement that holds the node surely never ran.
  [[nodiscard]] bool may_have_run(const Program& program, NodeId id) const;
};

enum class ProbeDepth : std::uint8_t { statements, variables, expressions };

/// Probe number `first_number + i` watches `sites[i]`.
struct Probes {
  std::vector<NodeId> sites;
  std::vector<Step> steps;
};

Probes place_probes(const Program& program, ProbeDepth depth, std::size_t first_number = 0);

}  // namespace emifuzz::mutators::c
