#pragma once

#include <string>
#include <utility>
#include <vector>

#include "oracles/c/setup.h"
#include "oracles/system.h"
#include "targets/cc/cross.h"

namespace emifuzz::oracles::c {

/// Lists a Markdown report, a DejaGnu test, a lit test, and an interestingness script for C-Vise.
std::vector<ExportFormat> export_formats();

/// Writes a bug report with every file of the program and the commands that show the bug.
std::string markdown_report(const BugReport& bug);

// The formats share these questions about a finding.

inline bool is_clang(const BugReport& bug) { return bug.target.version.starts_with("clang"); }
inline bool is_wrong_code(const BugReport& bug) { return bug.failure.kind == FailureKind::wrong_result; }

/// Returns null unless the finding was made with `--arch`.
inline const cc::Architecture* architecture_of(const BugReport& bug) {
  return cc::architecture_named(bug.target.option(kArchKey));
}

/// Returns the command that a maintainer would type. A regression keeps no path, so it gets the family's
/// name.
inline std::string compiler_of(const BugReport& bug) {
  const TargetInfo& target = bug.target;
  if (!target.location.empty()) return target.location;
  std::string family = target.version.substr(0, target.version.find(' '));
  const cc::Architecture* architecture = architecture_of(bug);
  if (architecture == nullptr) return family;
  Words command = is_clang(bug) ? Words{family, "--target=" + std::string(architecture->triple)}
                                : Words{std::string(architecture->triple) + "-" + family};
  return shell_line(concatenate(std::move(command), cc::flags_for(*architecture)));
}

/// Returns the words that go before a program to run it.
inline Words runner_of(const BugReport& bug) {
  const std::string runner = bug.target.option("runner");
  return targets::process::split_words(runner.empty() ? bug.target.option(kEmulatorKey) : runner);
}

}  // namespace emifuzz::oracles::c
