#include "targets/sql/crash_report.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <fmt/core.h>

#include "targets/coverage/binary.h"

namespace emifuzz::targets::sql {
namespace {

constexpr int kFramesShown = 3;

void write_stack_and_die(int signal) {
  std::array<void*, 32> frames{};
  backtrace_symbols_fd(frames.data(), backtrace(frames.data(), frames.size()), STDERR_FILENO);
  raise(signal);
}

std::string function_at(const std::string& library, std::uintptr_t offset) {
  const std::optional<coverage::Binary> binary = coverage::Binary::read(library);
  return binary ? binary->functions_at({static_cast<std::uint32_t>(offset)}).front() : "";
}

}  // namespace

void report_fatal_signals() {
  // The first call loads the unwinder, which a signal handler may not do.
  std::array<void*, 1> frame{};
  backtrace(frame.data(), 1);
  // A stack of its own, for when the crash is an overflow. It must last until the process ends.
  constexpr std::size_t kStackBytes = 1 << 18;
  const stack_t stack = {.ss_sp = new char[kStackBytes], .ss_flags = 0, .ss_size = kStackBytes};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_handler = write_stack_and_die;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGPROF})
    sigaction(signal, &action, nullptr);
}

std::string describe_crash(int signal, std::string_view log, const std::string& library) {
  if (const std::size_t at = log.find("Assertion"); at != std::string_view::npos) {
    return std::string(log.substr(at, log.find('\n', at) - at));
  }
  std::string description = signal == SIGPROF ? "no progress" : fmt::format("SIG{}", sigabbrev_np(signal));
  int shown = 0;
  // A fork has our addresses, so we can look up its frames here.
  for (std::size_t at = log.find("[0x"); at != std::string_view::npos && shown < kFramesShown;
       at = log.find("[0x", at + 1)) {
    const std::uintptr_t address = std::strtoull(std::string(log.substr(at + 1, 18)).c_str(), nullptr, 16);
    Dl_info place{};
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address is only looked up.
    if (dladdr(reinterpret_cast<void*>(address), &place) == 0 || library != place.dli_fname) continue;
    const std::uintptr_t offset = address - reinterpret_cast<std::uintptr_t>(place.dli_fbase);
    std::string name = place.dli_sname != nullptr ? place.dli_sname : function_at(library, offset);
    if (name.empty()) name = fmt::format("+{:#x}", offset);
    description += (shown++ == 0 ? " in " : " < ") + name;
  }
  return description;
}

}  // namespace emifuzz::targets::sql
