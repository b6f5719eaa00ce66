#include "targets/crash_report.h"

#include <execinfo.h>
#include <gnu/lib-names.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <optional>
#include <tuple>

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include "targets/coverage/binary.h"
#include "targets/process/words.h"

namespace emifuzz::targets {
namespace {

constexpr int kFramesShown = 3;
constexpr std::string_view kNoMemory = "the last call that failed was refused memory\n";

void write_stack_and_die(int signal) {
  if (errno == ENOMEM) std::ignore = write(STDERR_FILENO, kNoMemory.data(), kNoMemory.size());
  std::array<void*, 32> frames{};
  backtrace_symbols_fd(frames.data(), backtrace(frames.data(), frames.size()), STDERR_FILENO);
  raise(signal);
}

struct Frame {
  std::string_view binary;
  /// The symbol is empty unless the binary exports one.
  std::string_view symbol;
  /// The offset counts from the symbol, or else from the start of the binary.
  std::uint32_t offset = 0;
};

/// glibc writes "BINARY(SYMBOL+0xOFFSET)[0xADDRESS]".
std::optional<Frame> frame_in(llvm::StringRef line) {
  const auto [binary, place] = line.rsplit('(');
  const auto [symbol, numbers] = place.split('+');
  Frame frame{binary, symbol};
  if (numbers.split(')').first.getAsInteger(0, frame.offset)) return std::nullopt;
  return frame;
}

std::string function_of(const Frame& frame) {
  if (!frame.symbol.empty()) return coverage::plain_name(frame.symbol);
  // The program goes by the word that started it, which need not be a path.
  const std::string path(frame.binary == program_invocation_name ? "/proc/self/exe" : frame.binary);
  const std::optional<coverage::Binary> binary = coverage::Binary::read(path);
  const std::string name = binary ? binary->functions_at({frame.offset}).front() : "";
  return name.empty() ? fmt::format("+{:#x}", frame.offset) : name;
}

}  // namespace

void report_fatal_signals(std::initializer_list<int> other_signals) {
  // The first call loads the unwinder, which a signal handler may not do.
  std::array<void*, 1> frame{};
  backtrace(frame.data(), 1);
  // The handler has its own stack, in case the crash is an overflow. That must last until the process ends.
  constexpr std::size_t kStackBytes = 1 << 18;
  const stack_t stack = {.ss_sp = new char[kStackBytes], .ss_flags = 0, .ss_size = kStackBytes};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_handler = write_stack_and_die;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigaction(signal, &action, nullptr);
  for (const int signal : other_signals) sigaction(signal, &action, nullptr);
}

bool follows_failed_allocation(std::string_view log) {
  // A library with a runtime of its own has its own errno too, but that runtime names an uncaught exception.
  return log.find(kNoMemory) != log.npos || log.find("std::bad_alloc") != log.npos;
}

bool is_frame(std::string_view line) { return line.ends_with(']') && line.find("[0x") != line.npos; }

std::string top_frames(std::string_view log, std::string_view binary) {
  std::string names;
  int shown = 0;
  // The handler's own frames end with libc's, which called it.
  bool is_past_handler = false;
  for (const std::string_view line : process::lines_of(log)) {
    const std::optional<Frame> frame = is_frame(line) ? frame_in(line) : std::nullopt;
    if (!frame) continue;
    const bool is_in_libc = frame->binary.ends_with(LIBC_SO);
    is_past_handler |= is_in_libc;
    if (binary.empty() ? is_in_libc || !is_past_handler : frame->binary != binary) continue;
    names += (shown == 0 ? " in " : " < ") + function_of(*frame);
    if (++shown == kFramesShown) break;
  }
  return names;
}

}  // namespace emifuzz::targets
