#pragma once

#include "oracles/system.h"

namespace emifuzz::oracles::sql::mysql {

/// Writes a finding as a case for the mysql-test suite of either server. This is an `ExportFormat::render`.
std::string mysqltest_file(const BugReport& bug);

}  // namespace emifuzz::oracles::sql::mysql
