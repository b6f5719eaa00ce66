#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/domain.h"

namespace emifuzz::oracles {

/// What a C program is run with.
struct ProgramInput {
  std::vector<std::string> arguments;
  std::string standard_input;
};

/// What a user's C files need, and what is asked of them.
struct ProgramOptions {
  /// The paths of more sources, objects and libraries of the same program.
  std::vector<std::string> with;
  /// A compile_commands.json.
  std::optional<Case> project;
  /// The paths of the files and folders that the program reads.
  std::vector<std::string> data;
  std::vector<std::string> link_flags;
  /// The kinds of sanitizer report that do not count against a program.
  std::vector<std::string> waivers;
  /// Nothing is linked or run, so only the compiler's crashes and hangs are found.
  bool is_compile_only = false;
};

struct DomainOptions {
  /// The engine's library, or the folder of its server's programs; empty for the system's.
  std::string library;
  /// A running server to test instead. It may hold a password, so it is never stored or shown.
  std::string dsn;
  /// A user's database, on a copy of which every case starts; empty for none.
  std::string database;
  /// A TOML file of the user's own relations, which a campaign then checks instead of those built in.
  std::optional<Case> spec;
  /// The command of the compiler under test; empty for `cc`.
  std::string compiler;
  /// The command that runs what the compiler builds; empty to run that directly.
  std::string runner;
  /// For the programs that state none of their own.
  std::vector<ProgramInput> inputs;
  /// Empty for the default optimisation levels.
  std::vector<std::vector<std::string>> flag_sets;
  /// Empty for all that are not opt-in. Each is a name from `System::relations`.
  std::vector<std::string> relations;
  /// How many times over a follow-up may become the next source.
  unsigned depth = 2;
  /// Lets an engine run in this very process, which is faster, but its crash or hang is then ours. Without
  /// it, both come back as verdicts.
  bool in_process = false;
  /// Makes the features of a `sample` check the target's basic blocks, where that can be done. Otherwise they
  /// are the portable ones. For an engine it takes `in_process`, and only one such domain can be open.
  bool watches_blocks = false;
  /// Of the covering array whose configurations to use; 0 for none.
  unsigned strength = 0;
  /// TOML files, of which the first that is for this target counts.
  std::vector<Case> models;
  ProgramOptions program;
};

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
  std::function<std::unique_ptr<Domain>(const DomainOptions&)> open;
  std::function<std::vector<HealthCheck>(const DomainOptions&)> examine;
  Sides (*sides)(const Failure&);
  /// Judges a trivial case in which a mismatch has been planted, so a working domain reports a violation.
  /// Throws `targets::Unavailable`.
  std::function<Report(const DomainOptions&)> self_test;
  /// The option that names the release under test; empty if none does.
  std::string_view release_option = "--lib";
  Syntax syntax;
  /// The parts of the search that find most bugs here, as `--search` takes them.
  std::string_view default_search = "feedback,crossover,diversity,yield";
  /// Removes what killed processes have left on the server of `DomainOptions::dsn`. Null if it takes none.
  void (*tidy_server)(const std::string& dsn) = nullptr;
  /// Whether `doctor` finds fault with its absence only when asked about it.
  bool is_optional = false;
  /// That of its cases' other files, if they have a second one.
  std::string_view other_extension;

  /// Whether `DomainOptions::compiler` holds that release, rather than `DomainOptions::library`.
  [[nodiscard]] bool is_compiler() const { return release_option == "--cc"; }
};

/// Whether a file of this name holds a user's own relations.
bool is_spec_name(std::string_view path);

/// Every system that emifuzz can test.
std::vector<System> systems();

}  // namespace emifuzz::oracles
