#pragma once

#include <string>

#include "oracles/sql/check/script.h"
#include "oracles/system.h"

namespace emifuzz::oracles::sql {

// Each is an `ExportFormat::render`.
std::string markdown_report(const BugReport& bug);
std::string sqllogictest_file(const BugReport& bug);
std::string shell_test(const BugReport& bug);
std::string interestingness_test(const BugReport& bug);

/// The reproducer as a script. Throws `std::invalid_argument` if it states no relation.
Script script_in(const Failure& failure);

}  // namespace emifuzz::oracles::sql
