#pragma once

#include <string>

#include "fuzzer/report/results.h"

namespace emifuzz::fuzzer::report {

std::string to_text(const Status& status);
std::string to_text(const Summary& summary);
std::string to_text(const Smoke& smoke);
std::string to_text(const Listing& listing);
std::string to_text(const Explanation& explanation);
std::string to_text(const Checks& checks);
std::string to_text(const Replays& replays);
std::string to_text(const triage::History& history);
std::string to_text(const Reductions& reductions);
std::string to_text(const Marking& marking);
std::string to_text(const Files& files);
std::string to_text(const Relations& relations);
std::string to_text(const Arrangement& arrangement);
std::string to_text(const Coverage& coverage);
std::string to_text(const Health& health);

}  // namespace emifuzz::fuzzer::report
