#include "fuzzer/campaign/usage.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <utility>

#include <fmt/format.h>
#include <llvm/Support/Threading.h>

#include "corpus/files.h"
#include "targets/cpu_time.h"

namespace emifuzz::fuzzer::campaign {
namespace {

/// The fields are numbered as in proc(5).
enum Field : std::uint8_t {
  first_number = 4,
  parent = 4,
  user_ticks = 14,
  system_ticks = 15,
  child_user_ticks = 16,
  child_system_ticks = 17,
  resident_pages = 24,
};

/// Returns the numbers of /proc/PID/stat, indexed by `Field`.
std::vector<long long> read_stat(pid_t process) {
  std::vector<long long> fields(resident_pages + 1);
  std::string text;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), text, '\0');
  // The name, in parentheses, may hold anything. The state's one letter follows it.
  const std::size_t name_end = text.rfind(") ");
  if (name_end == std::string::npos) return fields;
  char* cursor = text.data() + name_end + 3;
  for (std::size_t field = first_number; field < fields.size(); ++field)
    fields[field] = std::strtoll(cursor, &cursor, 10);
  return fields;
}

/// The list is empty on a kernel without this file, where a process then counts only once it has ended.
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

unsigned core_count() { return llvm::hardware_concurrency().compute_thread_count(); }

void adopt_orphans() {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // Whoever started us may have ignored this signal, which would discard the status of every child.
  std::signal(SIGCHLD, SIG_DFL);
}

void end_orphans(const std::set<pid_t>& spared) {
  // Each one that dies hands its own children on to us.
  for (bool found = true; std::exchange(found, false);) {
    // /proc/self/task/*/children would be quicker, but not every kernel has it.
    for (const corpus::Path& entry : corpus::list_folder("/proc")) {
      const pid_t process = std::atoi(entry.filename().c_str());
      if (process > 0 && !spared.contains(process) && read_stat(process)[parent] == getpid() &&
          kill(process, SIGKILL) == 0)
        found |= waitpid(process, nullptr, 0) == process;
    }
  }
}

}  // namespace emifuzz::fuzzer::campaign
