#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace emifuzz::targets {

/// Makes a crash, and any of `other_signals`, write the stack to standard error before it ends this process.
void report_fatal_signals(std::initializer_list<int> other_signals = {});

/// Says whether the log of such a crash shows that the process had just been refused memory.
bool follows_failed_allocation(std::string_view log);

/// Says whether a line of a log is part of such a stack.
bool is_frame(std::string_view line);

/// Returns " in parse < prepare < main" for the top frames of the stack in `log` that lie in the file
/// `binary` or, if none is named, anywhere but in libc. The text is empty if there are none.
std::string top_frames(std::string_view log, std::string_view binary = {});

}  // namespace emifuzz::targets
