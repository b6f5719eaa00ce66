#pragma once

#include <vector>

#include "oracles/system.h"

namespace emifuzz::oracles::c {

/// A Markdown report, a DejaGnu test, a lit test, and an interestingness script for C-Vise.
std::vector<ExportFormat> export_formats();

}  // namespace emifuzz::oracles::c
