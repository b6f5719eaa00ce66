#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace emifuzz::oracles {

enum class Outcome : std::uint8_t { holds, violated, crashed, inconclusive, tool_error };

/// The answer to one question: does this relation hold between these sides?
struct Verdict {
  Outcome outcome;
  /// A name from the domain's table of relations, so it outlives the verdict.
  std::string_view relation;
  /// For `inconclusive`, one of a few fixed phrases, as they are counted. For `tool_error`, what failed.
  std::string reason;
};

enum class FailureKind : std::uint8_t { wrong_result, crash, hang, corruption, internal_error, slowdown };

/// The name in files and output, such as "wrong-result".
std::string_view name_of(FailureKind kind);
std::optional<FailureKind> failure_kind_named(std::string_view name);

/// The evidence for a `violated` or `crashed` verdict. It is all text, and enough to replay and to shrink.
struct Failure {
  FailureKind kind = FailureKind::wrong_result;
  std::string relation;
  /// The compiler flags under which it fails.
  std::vector<std::string> flags;
  /// The case from which the sides were derived.
  std::string source;
  /// The transformations that derive them, one line each, in a notation that only the domain reads.
  std::vector<std::string> steps;
  /// Shows the failure without emifuzz. Checking it with `Effort::as_written` replays the failure.
  std::string repro;
  /// An equivalent program, where `repro` holds only the side that goes wrong.
  std::string twin;
  std::string expected;
  std::string actual;
  /// Costs next to nothing. Failures that share it are likely to be one bug.
  std::string signature;
};

/// All that one call of `Domain::check` learned.
struct Report {
  /// Set when no verdict can rest on the case: one line, as "name:line: cause" where there is a line.
  std::optional<std::string> refusal;
  std::vector<Verdict> verdicts;
  /// Repeats within the case are left out, so there may be fewer than failed verdicts.
  std::vector<Failure> failures;
  /// What the target did, for guidance: basic blocks, or hashes of what it says of its work. Blocks that
  /// earlier checks have reported may be left out.
  std::vector<std::uint32_t> features;
  /// If set, the parts of the case to which the new features are due, as a case of their own.
  std::string covering_case;
  /// Tallies that add up over a campaign. A key is "topic" or "topic/detail". A key "x.failed" counts those
  /// among "x" that failed, and is shown as a share of it.
  std::map<std::string, std::uint64_t, std::less<>> counters;
  /// What a person should know of what was tested, one line each.
  std::vector<std::string> notes;
  /// In the system under test, and in the programs that it built.
  double target_cpu_seconds = 0;
};

}  // namespace emifuzz::oracles
