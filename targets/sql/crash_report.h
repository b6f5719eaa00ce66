#pragma once

#include <string>
#include <string_view>

namespace emifuzz::targets::sql {

/// Makes a fatal signal, or SIGPROF, write the stack to standard error before it ends this process.
void report_fatal_signals();

/// One line on why a fork of this process died: a failed assertion if `log` has one, else the signal and the
/// top frames that lie in `library`.
std::string describe_crash(int signal, std::string_view log, const std::string& library);

}  // namespace emifuzz::targets::sql
