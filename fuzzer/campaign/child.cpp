#include "fuzzer/campaign/child.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <system_error>

#include <fmt/core.h>
#include <llvm/Support/Errno.h>

#include "corpus/errors.h"
#include "fuzzer/campaign/interrupt.h"
#include "fuzzer/campaign/usage.h"
#include "targets/cpu_time.h"
#include "targets/crash_report.h"
#include "targets/process/words.h"

namespace emifuzz::fuzzer::campaign {
namespace {

using Length = std::uint32_t;
constexpr std::size_t kHeaderBytes = 1 + sizeof(Length);
/// Lets a worker go on while the supervisor waits for the disk.
constexpr int kPipeBytes = 1 << 20;
constexpr const char* kLogFile = "output.log";
/// Only its end is ever read, and a target may print without end.
constexpr off_t kMaxLogBytes = 1 << 20;

[[noreturn]] void fail(const char* action) {
  throw std::system_error(errno, std::generic_category(), action);
}

void isolate(pid_t supervisor, const corpus::Path& scratch) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != supervisor) _exit(EXIT_FAILURE);
  restore_default_signals();
  targets::report_fatal_signals();
  const rlimit no_core_dumps{};
  setrlimit(RLIMIT_CORE, &no_core_dumps);
  setenv("TMPDIR", scratch.c_str(), 1);
  const corpus::Descriptor nothing(open("/dev/null", O_RDONLY));
  const corpus::Descriptor log(open((scratch / kLogFile).c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600));
  dup2(nothing.get(), STDIN_FILENO);
  dup2(log.get(), STDOUT_FILENO);
  dup2(log.get(), STDERR_FILENO);
}

/// Never unwinds: the objects of the supervisor that the child has copies of are not its to destroy.
[[noreturn]] void live(const Channel& channel, const std::function<void(const Channel&)>& work) {
  try {
    work(channel);
    _exit(EXIT_SUCCESS);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
  }
  _exit(EXIT_FAILURE);
}

void empty_if_long(const corpus::Path& log) {
  struct stat facts{};
  std::error_code ignored;
  if (stat(log.c_str(), &facts) == 0 && facts.st_size > kMaxLogBytes)
    std::filesystem::resize_file(log, 0, ignored);
}

std::string read_log(const corpus::Path& log) {
  try {
    return corpus::read_file(log);
  } catch (const corpus::BadInput&) {
    return "";
  }
}

std::string last_words_in(std::string_view log) {
  std::string_view last;
  for (const std::string_view line : targets::process::lines_of(log))
    if (!line.empty() && !targets::is_frame(line)) last = line;
  // libFuzzer's greeting says nothing of why it ended.
  const bool is_greeting = last.starts_with("INFO:") || last.starts_with("WARNING:") ||
                           last.starts_with("This may also happen if the target rejected");
  return is_greeting ? "" : std::string(last.substr(0, 300));
}

}  // namespace

void Channel::send(Message::Kind kind, std::string_view payload) const {
  const auto length = static_cast<Length>(payload.size());
  std::string frame(kHeaderBytes, static_cast<char>(kind));
  std::memcpy(&frame[1], &length, sizeof length);
  if (!pipe_.write_all(frame.append(payload))) _exit(EXIT_FAILURE);
}

std::string Exit::describe() const {
  const char* name = sigabbrev_np(signal);
  std::string text = signal == 0 ? fmt::format("exit status {}", status)
                     : name      ? fmt::format("SIG{}", name)
                                 : fmt::format("signal {}", signal);
  text += frames;
  return last_words.empty() ? text : text + ": " + last_words;
}

Child::Child(const corpus::Path& scratch, const std::function<void(const Channel&)>& work)
    : scratch_(scratch) {
  corpus::make_folder(scratch_);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot make a pipe");
  pipe_ = corpus::Descriptor(ends[0]);
  const Channel channel{corpus::Descriptor(ends[1])};
  fcntl(pipe_.get(), F_SETFL, O_NONBLOCK);
  fcntl(pipe_.get(), F_SETPIPE_SZ, kPipeBytes);
  std::fflush(nullptr);

  const pid_t supervisor = getpid();
  pid_ = fork();
  if (pid_ < 0) fail("cannot start a process");
  if (pid_ == 0) {
    isolate(supervisor, scratch_);
    live(channel, work);
  }
  setpgid(pid_, pid_);
}

Child::~Child() {
  if (!exit_) {
    kill();
    reap(/*block=*/true);
  }
  std::error_code ignored;
  std::filesystem::remove_all(scratch_, ignored);
}

void Child::kill() {
  if (exit_) return;
  ::kill(-pid_, SIGKILL);
  killed_ = true;
}

std::vector<Message> Child::receive() {
  const bool is_open = drain();
  if (!exit_) {
    // The pipe can outlast the child in a process that the child forked.
    reap(/*block=*/killed_ || !is_open);
    if (exit_) drain();
    empty_if_long(scratch_ / kLogFile);
  }
  std::vector<Message> messages;
  std::string_view rest = unread_;
  while (rest.size() >= kHeaderBytes) {
    Length length = 0;
    std::memcpy(&length, &rest[1], sizeof length);
    if (rest.size() < kHeaderBytes + length) break;
    messages.push_back({static_cast<Message::Kind>(rest[0]), std::string(rest.substr(kHeaderBytes, length))});
    rest.remove_prefix(kHeaderBytes + length);
  }
  unread_.erase(0, unread_.size() - rest.size());
  return messages;
}

bool Child::drain() {
  std::array<char, 1 << 16> block;
  // No more than the pipe holds, so that a child who writes without pause cannot keep us here.
  for (std::size_t taken = 0; taken <= kPipeBytes;) {
    const ssize_t count = read(pipe_.get(), block.data(), block.size());
    if (count <= 0) return count < 0;
    unread_.append(block.data(), static_cast<std::size_t>(count));
    taken += static_cast<std::size_t>(count);
  }
  return true;
}

void Child::reap(bool block) {
  int status = 0;
  rusage usage{};
  if (llvm::sys::RetryAfterSignal(-1, wait4, pid_, &status, block ? 0 : WNOHANG, &usage) == 0) return;
  exit_ = {.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
           .status = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
           .cpu_seconds = targets::cpu_seconds_of(usage)};
  if (exit_->is_clean()) return;
  const std::string log = read_log(scratch_ / kLogFile);
  exit_->frames = targets::top_frames(log);
  exit_->last_words = last_words_in(log);
}

void adopt_orphans() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

void end_strays(const std::set<pid_t>& spared) {
  // Each one that dies hands its own children on to us.
  for (bool found = true; found;) {
    found = false;
    for (const pid_t child : own_children()) {
      if (spared.contains(child) || ::kill(child, SIGKILL) != 0) continue;
      found = waitpid(child, nullptr, 0) == child || found;
    }
  }
}

}  // namespace emifuzz::fuzzer::campaign
