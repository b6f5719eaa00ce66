#pragma once

#include "oracles/sql/check/script.h"
#include "oracles/system.h"

namespace emifuzz::oracles::sql {

std::vector<ExportFormat> export_formats();
Sides sides_of(const Failure& failure, const m::Syntax& syntax);

// Each of these is an `ExportFormat::render`.
std::string markdown_report(const BugReport& bug);
std::string sqllogictest_file(const BugReport& bug);
std::string shell_test(const BugReport& bug);
std::string interestingness_test(const BugReport& bug);

/// Parses the reproducer. Throws `std::invalid_argument` if it states no relation.
Script script_in(const BugReport& bug);

}  // namespace emifuzz::oracles::sql
