#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "fuzzer/triage/known.h"
#include "fuzzer/triage/replay.h"

namespace emifuzz::fuzzer::triage {

/// Says what a finding means for the target that a CI job tests. The failing values come first.
enum class GateStatus : std::uint8_t {
  /// The finding fails on the target, and nothing excuses that.
  fresh,
  in_baseline,
  known,
  passes,
  /// The target cannot run it, or does not fail every time.
  undecided,
  tool_error,
};

/// Returns "new", "in-baseline", "known", "passes", "undecided" or "tool-error".
std::string_view name_of(GateStatus status);

struct GateResult {
  /// If the finding failed, its evidence holds what the target under test answered.
  corpus::StoredFinding stored;
  GateStatus status = GateStatus::passes;
  std::string reason;
};

/// Tells new bugs from those that a baseline has too, or that are known.
class Gate {
 public:
  Gate(const oracles::System& system, oracles::DomainOptions target,
       std::optional<oracles::DomainOptions> baseline, const KnownBugs& known)
      : system_(system), target_(std::move(target)), baseline_(std::move(baseline)), known_(known) {}

  GateResult judge(const corpus::StoredFinding& stored);
  /// A group is new if any of its findings is, since it may hold an old bug beside a new one.
  GateResult judge(const Group& group);

 private:
  GateResult judge_once(const corpus::StoredFinding& stored);
  GateResult judge_under(const std::vector<std::string>& flags, const corpus::StoredFinding& stored);
  const oracles::System& system_;
  oracles::DomainOptions target_;
  std::optional<oracles::DomainOptions> baseline_;
  const KnownBugs& known_;
  Replayer on_target_;
  Replayer on_baseline_;
};

}  // namespace emifuzz::fuzzer::triage
