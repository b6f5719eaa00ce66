#pragma once

#include <string>

#include "fuzzer/report/results.h"

/// The result of `smoke` in the formats that CI services read.
namespace emifuzz::fuzzer::report {

std::string to_junit(const Smoke& smoke);
/// The version of SARIF is 2.1.0.
std::string to_sarif(const Smoke& smoke);
std::string to_markdown(const Smoke& smoke);

/// Returns where SARIF says that a reproducer is. Code scanning needs the same path for a group in every run.
corpus::Path alert_path(const Smoke& smoke, const corpus::Finding& finding);

}  // namespace emifuzz::fuzzer::report
