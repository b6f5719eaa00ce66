#pragma once

#include <string>

#include "fuzzer/report/results.h"

/// These functions give what `--json` prints. Keys may be added, but scripts rely on those that are there.
namespace emifuzz::fuzzer::report {

std::string to_json(const Status& status);
std::string to_json(const Summary& summary);
std::string to_json(const Smoke& smoke);
std::string to_json(const Listing& listing);
std::string to_json(const Explanation& explanation);
std::string to_json(const Checks& checks);
std::string to_json(const Replays& replays);
std::string to_json(const triage::History& history);
std::string to_json(const Reductions& reductions);
std::string to_json(const Marking& marking);
std::string to_json(const Files& files);
std::string to_json(const Relations& relations);
std::string to_json(const Arrangement& arrangement);
std::string to_json(const Coverage& coverage);
std::string to_json(const Health& health);

}  // namespace emifuzz::fuzzer::report
