#pragma once

#include "oracles/c/workbench.h"

namespace emifuzz::oracles::c {

/// `Domain::diagnose`.
Diagnosis diagnose(const Workbench& bench, const Failure& failure);

}  // namespace emifuzz::oracles::c
