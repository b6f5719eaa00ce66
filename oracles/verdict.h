#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/case_kind.h"

namespace emifuzz::oracles {

enum class Outcome : std::uint8_t { holds, violated, crashed, inconclusive, tool_error };

/// A verdict says whether one relation holds between a source and a follow-up.
struct Verdict {
  Outcome outcome;
  /// The name points into the domain's table of relations, which outlives the verdict.
  std::string_view relation;
  /// An `inconclusive` has one of a few fixed phrases, as they are counted. A `tool_error` says what failed.
  std::string reason;
};

enum class FailureKind : std::uint8_t { wrong_result, crash, hang, corruption, internal_error, slowdown };

/// Returns the name in files and output, such as "wrong-result".
std::string_view name_of(FailureKind kind);
std::optional<FailureKind> failure_kind_named(std::string_view name);

/// A failure is the evidence for a `violated` or `crashed` verdict, and is enough to replay and to shrink.
struct Failure {
  FailureKind kind = FailureKind::wrong_result;
  std::string relation;
  /// The case fails under these flags of the target.
  std::vector<std::string> flags;
  /// The sides were derived from this case.
  std::string source;
  /// Each step is one transformation that derives the sides, in a notation that only the domain reads.
  std::vector<std::string> steps;
  /// The reproducer shows the failure without emifuzz. A check with `Effort::as_written` replays it.
  std::string repro;
  /// The twin is an equivalent program, where `repro` holds only the side that goes wrong.
  std::string twin;
  std::string expected;
  std::string actual;
  /// The signature is cheap to compute, and failures that share it are likely to be one bug.
  std::string signature;
  /// For a compiler this is "source", or "variant" if the source is compiled correctly under the same flags.
  /// A reducer need not keep it or the kind, as they tell how the bug was first hit.
  std::string found_by;
  /// A `sample` check of a compiler gives the name of the `CaseKind` that failed.
  std::string case_kind;
};

/// Names a query or a function of a user's case that went through no relation.
struct Unchecked {
  /// The line is one of the case's file, or 0 if there is none to give.
  int line = 0;
  /// The name is that of a function, or the first words of a query.
  std::string name;
  /// The cause names the construct at fault, or quotes the target's error.
  std::string cause;
};

/// A report holds all that one call of `CaseChecker::check` learned.
struct Report {
  /// The refusal says why no verdict can rest on the case, as "name:line: cause" where there is a line.
  std::optional<std::string> refusal;
  std::vector<Verdict> verdicts;
  /// Repeats within the case are left out, so there may be fewer than failed verdicts.
  std::vector<Failure> failures;
  /// Features say what the target did, and guide the search. They are basic blocks, or hashes of what the
  /// target says of its work. Blocks that earlier checks have often reported may be left out.
  std::vector<std::uint32_t> features;
  /// If this is set, it is a smaller case made of the parts to which the new features are due.
  std::string covering_case;
  /// Counters add up over a campaign. A key is "topic" or "topic/detail". A key "x.failed" counts those among
  /// "x" that failed, and is shown as a share of it.
  std::map<std::string, std::uint64_t, std::less<>> counters;
  /// A `sample` check of a compiler says how its work was shared out.
  std::map<CaseKind, KindFigures> kinds;
  /// These lines put the counters of an `exhaustive` check into words.
  std::string summary;
  /// An `exhaustive` check counts the queries or functions that went through a relation, and lists the
  /// others.
  std::size_t checked = 0;
  std::vector<Unchecked> unchecked;
  /// Each note is a line that tells a person what was tested.
  std::vector<std::string> notes;
  /// If an `as_written` check of two queries holds, this describes the rows of the first.
  std::string answer;
  /// This time was spent in the system under test, and in the programs that it built.
  double target_cpu_seconds = 0;
};

}  // namespace emifuzz::oracles
