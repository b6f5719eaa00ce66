#pragma once

#include <string>

namespace emifuzz::targets::mysql {

/// Returns the assertion, the sanitizer's summary, or the signal and top frames that a server's log reports.
/// It is empty if the log has no crash.
std::string crash_in(const std::string& log);

}  // namespace emifuzz::targets::mysql
