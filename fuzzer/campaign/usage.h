#pragma once

#include <sys/types.h>

#include <cstdint>
#include <vector>

/// What the kernel says of processes.
namespace emifuzz::fuzzer::campaign {

struct Usage {
  double own_cpu_seconds = 0;
  /// With all its descendants, such as a database server.
  double cpu_seconds = 0;
  std::uint64_t resident_bytes = 0;
};

/// All zero if there is no such process.
Usage usage_of(pid_t process);
/// Of this process and the children that it has waited for.
double cpu_seconds_so_far();
/// The same, with the children that still run, such as an SQL engine. It reads files, and so costs more.
double cpu_seconds_with_descendants();
/// From a clock that never jumps.
double wall_seconds();
/// The cores that this process may use.
unsigned core_count();
std::vector<pid_t> own_children();

}  // namespace emifuzz::fuzzer::campaign
