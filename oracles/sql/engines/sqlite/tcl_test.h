#pragma once

#include "oracles/system.h"

namespace emifuzz::oracles::sql {

/// Writes a file for the folder test/ of SQLite's source, which its `testfixture` runs.
std::string tcl_test(const BugReport& bug);

}  // namespace emifuzz::oracles::sql
