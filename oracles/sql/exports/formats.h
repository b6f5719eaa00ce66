#pragma once

#include <string>

#include "oracles/sql/script.h"
#include "oracles/system.h"

namespace emifuzz::oracles::sql {

// Each is an `ExportFormat::render`.
std::string markdown_report(const Dossier& dossier);
std::string sqllogictest_file(const Dossier& dossier);
std::string shell_test(const Dossier& dossier);
std::string interestingness_test(const Dossier& dossier);

/// The reproducer as a script. Throws `std::invalid_argument` if it states no relation.
Script script_in(const Failure& failure);

}  // namespace emifuzz::oracles::sql
