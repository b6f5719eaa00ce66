#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/system.h"

namespace emifuzz::fuzzer::triage {

enum class CaseStatus : std::uint8_t { fails, passes, cannot_tell, tool_error };

/// Returns "fails", "passes", "cannot-tell" or "tool-error".
std::string_view name_of(CaseStatus status);

/// Says what one target makes of one case.
struct CaseResult {
  /// The name is the finding's id or the file's path.
  std::string name;
  std::string title;
  oracles::TargetInfo target;
  CaseStatus status = CaseStatus::cannot_tell;
  /// The reason is set if the case neither fails nor passes.
  std::string reason;
  oracles::Report report;
};

/// Returns null if no verdict has this outcome.
const oracles::Verdict* first_verdict(const oracles::Report& report, oracles::Outcome outcome);

/// Loads a file and checks it. A case passes only if some relation held on it.
CaseResult check_case(const oracles::Domain& domain, const oracles::Case& subject,
                      const oracles::CheckOptions& options);

/// Holds a reproducer, and the target to run it on.
struct Replayable {
  const oracles::System* system;
  oracles::DomainOptions options;
  oracles::Case subject;
  std::string name;
  std::string title;
  /// If this says why it may not be run, a replay cannot tell.
  std::string refusal;
};

/// Opens a target only when it is not the one that is open already.
class Replayer {
 public:
  /// A target that is missing or refused cannot tell. A fault of the environment is a tool error.
  CaseResult replay(const Replayable& replayable);
  /// Returns the target of the last replay, which must have failed or passed.
  [[nodiscard]] const oracles::Domain& domain() const { return domain_.value(); }
  [[nodiscard]] bool missed_a_target() const { return missed_a_target_; }

 private:
  const oracles::System* system_ = nullptr;
  oracles::DomainOptions options_;
  std::optional<oracles::Domain> domain_;
  bool missed_a_target_ = false;
};

/// Traces a bug over releases. The numbers are indexes into `results`.
struct History {
  /// The oldest release comes first.
  std::vector<CaseResult> results;
  std::optional<std::size_t> first_bad;
  /// This release is the first that passes after the last that fails.
  std::optional<std::size_t> first_fixed;
};

/// Sorts the results by version; builds of one version stay in the order given.
History trace_history(std::vector<CaseResult> results);

}  // namespace emifuzz::fuzzer::triage
