#pragma once

#include <vector>

#include "oracles/system.h"

namespace emifuzz::oracles::sql {

std::vector<ExportFormat> export_formats();

Sides sides_of(const Failure& failure);

}  // namespace emifuzz::oracles::sql
