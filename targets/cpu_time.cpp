#include "targets/cpu_time.h"

#include <ctime>
#include <utility>

namespace emifuzz::targets {
namespace {

double seconds_on(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

}  // namespace

double own_cpu_seconds() { return seconds_on(CLOCK_PROCESS_CPUTIME_ID); }

double cpu_seconds_of(pid_t process) {
  clockid_t clock{};
  return process > 0 && clock_getcpuclockid(process, &clock) == 0 ? seconds_on(clock) : 0;
}

double children_cpu_seconds() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return cpu_seconds_of(usage);
}

double cpu_seconds_of(const rusage& usage) {
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

double CpuMeter::read() {
  const double cpu_seconds = own_cpu_seconds();
  const Clock::time_point now = Clock::now();
  const std::chrono::duration<double> elapsed = now - std::exchange(read_at_, now);
  const double used = cpu_seconds - std::exchange(cpu_seconds_at_read_, cpu_seconds);
  if (elapsed.count() > 0) total_seconds_ += used * (std::exchange(busy_, {}) / elapsed);
  return total_seconds_;
}

}  // namespace emifuzz::targets
