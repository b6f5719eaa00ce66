#include "fuzzer/campaign/usage.h"

#include <sched.h>
#include <unistd.h>

#include <cctype>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iterator>

#include <fmt/core.h>

#include "corpus/errors.h"
#include "corpus/files.h"
#include "targets/cpu_time.h"

namespace emifuzz::fuzzer::campaign {
namespace {

/// As numbered in proc(5).
enum Field : std::uint8_t {
  first_number = 4,
  parent = 4,
  user_ticks = 14,
  system_ticks = 15,
  child_user_ticks = 16,
  child_system_ticks = 17,
  resident_pages = 24,
};

/// The numbers of /proc/PID/stat, indexed by `Field`.
std::vector<long long> read_stat(pid_t process) {
  std::vector<long long> fields(resident_pages + 1);
  std::string text;
  try {
    text = corpus::read_file(fmt::format("/proc/{}/stat", process));
  } catch (const corpus::BadInput&) {
    return fields;
  }
  // The name, in parentheses, may hold anything. The state's one letter follows it.
  const std::size_t name_end = text.rfind(") ");
  if (name_end == std::string::npos) return fields;
  char* cursor = text.data() + name_end + 3;
  for (std::size_t field = first_number; field < fields.size(); ++field)
    fields[field] = std::strtoll(cursor, &cursor, 10);
  return fields;
}

/// Empty on a kernel without this file, where a process then counts only once it has ended.
std::vector<pid_t> listed_children(pid_t process) {
  std::ifstream list(fmt::format("/proc/{0}/task/{0}/children", process));
  return {std::istream_iterator<pid_t>(list), {}};
}

}  // namespace

Usage usage_of(pid_t process) {
  const std::vector<long long> stat = read_stat(process);
  const auto seconds = [&](Field user, Field system) {
    return static_cast<double>(stat[user] + stat[system]) / static_cast<double>(sysconf(_SC_CLK_TCK));
  };
  const double own = seconds(user_ticks, system_ticks);
  double of_living = 0;
  for (const pid_t child : listed_children(process)) of_living += usage_of(child).cpu_seconds;
  return {.own_cpu_seconds = own,
          .cpu_seconds = own + seconds(child_user_ticks, child_system_ticks) + of_living,
          .resident_bytes = static_cast<std::uint64_t>(stat[resident_pages] * sysconf(_SC_PAGESIZE))};
}

double cpu_seconds_so_far() { return targets::own_cpu_seconds() + targets::children_cpu_seconds(); }

double cpu_seconds_with_descendants() {
  return std::max(cpu_seconds_so_far(), usage_of(getpid()).cpu_seconds);
}

double wall_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

unsigned core_count() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<unsigned>(CPU_COUNT(&allowed));
  return static_cast<unsigned>(sysconf(_SC_NPROCESSORS_ONLN));
}

std::vector<pid_t> own_children() {
  // /proc/self/task/*/children would be quicker, but not every kernel has it.
  std::vector<pid_t> children;
  for (const corpus::Path& entry : corpus::list_folder("/proc")) {
    const pid_t process = std::atoi(entry.filename().c_str());
    if (process > 0 && read_stat(process)[parent] == getpid()) children.push_back(process);
  }
  return children;
}

}  // namespace emifuzz::fuzzer::campaign
