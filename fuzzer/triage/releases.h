#pragma once

#include <vector>

#include "corpus/finding.h"
#include "fuzzer/triage/replay.h"

/// These functions keep what is known of a finding on other releases.
namespace emifuzz::fuzzer::triage {

/// Returns the finding's results with that of its own target among them, the oldest release first.
std::vector<corpus::ReleaseResult> releases_of(const corpus::Finding& finding);

/// Returns the same for a reader, who sees only versions. Builds of one version that agree stand once, and
/// one that disagrees is called another build.
std::vector<corpus::ReleaseResult> versions_of(const corpus::Finding& finding);

/// Adds a result, unless it cannot tell or is on the finding's own build. Returns whether it did.
bool record_release(corpus::Finding& finding, const CaseResult& result);

/// Says whether a newer release than `version` is known to have this result.
bool has_newer_result(const corpus::Finding& finding, const std::string& version, bool fails);

/// Says whether a release fails one finding and passes the other. Releases that come before an older one that
/// fails both do not count, since one bug gets more forms as the target grows.
bool differ_by_release(const corpus::Finding& left, const corpus::Finding& right);

}  // namespace emifuzz::fuzzer::triage
