#pragma once

#include <vector>

#include "oracles/c/setup.h"
#include "oracles/system.h"

namespace emifuzz::oracles::c {

/// Lists a Markdown report, a DejaGnu test, a lit test, and an interestingness script for C-Vise.
std::vector<ExportFormat> export_formats();

/// Writes a bug report with every file of the program and the commands that show the bug.
std::string markdown_report(const BugReport& bug);

// The formats share these questions about a finding.

inline bool is_clang(const BugReport& bug) { return bug.target.version.starts_with("clang"); }
inline bool is_wrong_code(const BugReport& bug) { return bug.failure.kind == FailureKind::wrong_result; }

/// Returns the command that a maintainer would type. A regression keeps no path, so it gets the family's
/// name.
inline std::string compiler_of(const BugReport& bug) {
  const TargetInfo& target = bug.target;
  return target.location.empty() ? target.version.substr(0, target.version.find(' ')) : target.location;
}

}  // namespace emifuzz::oracles::c
