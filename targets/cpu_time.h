#pragma once

#include <sys/resource.h>
#include <sys/types.h>

#include <chrono>

namespace emifuzz::targets {

/// Returns the CPU time of the calling process, without its children.
double own_cpu_seconds();
/// Returns the CPU time of the children that the calling process has waited for.
double children_cpu_seconds();
/// Returns the CPU time of another process without its children, or 0 if it is gone.
double cpu_seconds_of(pid_t process);
double cpu_seconds_of(const rusage& usage);

/// Measures the CPU time of many short stretches of one busy thread. Reading the CPU clock is a system call,
/// so each is timed on the wall clock, and they get their share of the CPU time since the meter was last
/// read.
class CpuMeter {
 public:
  void start() { started_ = Clock::now(); }
  void stop() { busy_ += Clock::now() - started_; }
  double read();

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point started_;
  Clock::duration busy_{};
  Clock::time_point read_at_ = Clock::now();
  double cpu_seconds_at_read_ = own_cpu_seconds();
  double total_seconds_ = 0;
};

}  // namespace emifuzz::targets
