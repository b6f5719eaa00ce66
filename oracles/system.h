#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/options.h"

namespace emifuzz::oracles {

struct RelationInfo {
  std::string_view name;
  /// One of `mutators::category`.
  std::string_view category;
  std::string_view rule;
  std::string_view precondition;
  /// It is used only when asked for.
  bool is_opt_in = false;
};

/// Between two configurations that the model pairs. `DomainOptions::strength` asks for it.
inline constexpr std::string_view kConfigurationRelation = "configuration";
inline constexpr std::string_view kSlowdownRelation = "slowdown";

bool is_selected(const RelationInfo& relation, const DomainOptions& options);

/// One line of `emifuzz doctor`.
struct HealthCheck {
  std::string subject;
  bool ok = false;
  /// What was found or, if not `ok`, what to do.
  std::string detail;
};

/// What an export may say about a finding.
struct BugReport {
  Failure failure;
  Diagnosis diagnosis;
  TargetInfo target;
};

struct ExportFormat {
  std::string_view name;
  std::string_view file_name;
  /// Throws `std::invalid_argument`, with the reason, if the format cannot express this failure.
  std::string (*render)(const BugReport&);
};

/// The two texts whose difference explains a failure.
struct Sides {
  std::string source;
  std::string follow_up;
};

/// Enough of a language to colour its text. Block comments and quotes are taken to be as in both C and SQL.
struct Syntax {
  std::string_view line_comment;
  /// Separated by spaces.
  std::string_view keywords;
  /// Whether a backslash keeps a quote from ending its string.
  bool has_escapes = false;
};

/// A kind of target, and all that can be said of it without having one at hand.
struct System {
  std::string_view name;
  /// Of its cases, with the dot.
  std::string_view extension;
  /// The longest case that a campaign keeps.
  std::size_t max_case_bytes;
  /// A `sample` check that takes longer than this much of the caller's own CPU time is stuck.
  double stuck_cpu_seconds;
  std::vector<RelationInfo> relations;
  /// The first is "markdown".
  std::vector<ExportFormat> exports;
  /// Throws `targets::Unavailable`.
  std::function<Domain(const DomainOptions&)> open;
  std::function<std::vector<HealthCheck>(const DomainOptions&)> examine;
  Sides (*sides)(const Failure&);
  /// Judges a trivial case in which a mismatch has been planted, so a working domain reports a violation.
  /// Throws `targets::Unavailable`.
  std::function<Report(const DomainOptions&)> self_test;
  std::vector<const Option*> options;
  Syntax syntax;
  /// The parts of the search that find most bugs here, as `--search` takes them.
  std::string_view default_search = "feedback,crossover,diversity,yield";
  /// Removes what killed processes have left outside our own folders, such as on a user's server.
  void (*clean_up)(const DomainOptions&) = [](const DomainOptions&) {};
  /// Whether `doctor` finds fault with its absence only when asked about it.
  bool is_optional = false;
  /// That of its cases' other files, if they have a second one.
  std::string_view other_extension;
  /// A check that has `should_stop` but no `variants` goes on until it is told to stop.
  bool checks_until_stopped = false;

  /// Returns the first of its options with this role, or null.
  [[nodiscard]] const Option* option_for(Option::Role role) const;
};

/// Whether a file of this name holds a user's own relations.
bool is_spec_name(std::string_view path);

/// Every system that emifuzz can test.
std::vector<System> systems();

}  // namespace emifuzz::oracles
