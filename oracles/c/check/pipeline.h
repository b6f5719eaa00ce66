#pragma once

#include "oracles/c/check/driver.h"

namespace emifuzz::oracles::c {

/// Takes a case through all the stages, round by round, until it has had its variants or must stop.
Report run_pipeline(const Workbench& bench, const Request& request, Driver& driver);

}  // namespace emifuzz::oracles::c
