#pragma once

namespace emifuzz::fuzzer::campaign {

/// From now on, Ctrl-C, SIGTERM and SIGHUP only ask this process to stop. A second Ctrl-C ends it at once.
void catch_interrupts();
bool interrupted();

}  // namespace emifuzz::fuzzer::campaign
