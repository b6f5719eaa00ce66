#include "targets/sql/isolated_engine.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <utility>

#include <llvm/Support/Errno.h>

#include "targets/cpu_time.h"
#include "targets/crash_report.h"

namespace emifuzz::targets::sql {
namespace {

constexpr int kChildSocket = 3;

void restart_hang_timer(const Limits& limits) {
  const itimerval timer = {.it_interval = {},
                           .it_value = {.tv_sec = limits.stall_milliseconds / 1000,
                                        .tv_usec = limits.stall_milliseconds % 1000 * 1000}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

[[noreturn]] void serve(const IsolatedEngine::Factory& factory, int socket, int log) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  // Ctrl-C reaches the whole process group, and must not look like a crash.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  dup2(log, STDERR_FILENO);
  dup2(socket, kChildSocket);
  close_range(kChildSocket + 1, ~0U, 0);
  report_fatal_signals({SIGTRAP, SIGPROF});

  Wire wire(kChildSocket);
  Limits limits{};
  double cpu_seconds = 0;
  const std::unique_ptr<Engine> engine = factory([&] { restart_hang_timer(limits); });
  while (const std::optional<Request> request = wire.receive_request()) {
    limits = request->limits;
    for (const std::string& command : request->commands) {
      restart_hang_timer(limits);
      const double before = own_cpu_seconds();
      Result result = std::move(engine->run({&command, 1}, limits).front());
      cpu_seconds += own_cpu_seconds() - before;
      wire.send({std::move(result), cpu_seconds});
    }
  }
  _exit(0);
}

std::string describe_crash(int signal, std::string_view log, std::string_view library) {
  if (const std::size_t at = log.find("Assertion"); at != std::string_view::npos)
    return std::string(log.substr(at, log.find('\n', at) - at));
  return (signal == SIGPROF ? "no progress" : std::string("SIG") + sigabbrev_np(signal)) +
         top_frames(log, library);
}

}  // namespace

IsolatedEngine::~IsolatedEngine() {
  if (!wire_) return;
  kill(child_, SIGKILL);
  reap();
}

void IsolatedEngine::start() {
  std::array<int, 2> ends{};
  log_ = memfd_create("engine-log", MFD_CLOEXEC);
  if (log_ < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot connect to the engine's process");
  }
  child_ = fork();
  if (child_ < 0)
    throw std::system_error(errno, std::generic_category(), "cannot start the engine's process");
  if (child_ == 0) {
    close(ends[0]);
    serve(factory_, ends[1], log_);
  }
  close(ends[1]);
  wire_.emplace(ends[0]);
}

Result IsolatedEngine::reap() {
  wire_.reset();
  int status = 0;
  llvm::sys::RetryAfterSignal(-1, waitpid, child_, &status, 0);
  earlier_cpu_seconds_ += std::exchange(child_cpu_seconds_, 0);
  std::string log(1 << 14, '\0');
  log.resize(static_cast<std::size_t>(std::max<ssize_t>(0, pread(log_, log.data(), log.size(), 0))));
  close(log_);

  if (WIFEXITED(status)) return {Status::crashed, "exit status " + std::to_string(WEXITSTATUS(status))};
  const int signal = WTERMSIG(status);
  if (signal == SIGKILL || signal == SIGHUP || signal == SIGQUIT || signal == SIGXCPU)
    return {Status::lost, "the engine was killed"};
  return {signal == SIGPROF ? Status::hung : Status::crashed, describe_crash(signal, log, library_)};
}

std::vector<Result> IsolatedEngine::run(std::span<const std::string> commands, const Limits& limits) {
  if (!wire_) start();
  wire_->send(commands, limits);
  std::vector<Result> results;
  while (wire_ && results.size() < commands.size()) {
    std::optional<Reply> reply = wire_->receive_reply();
    if (reply) child_cpu_seconds_ = reply->cpu_seconds;
    results.push_back(reply ? std::move(reply->result) : reap());
  }
  results.resize(commands.size(), {Status::lost, "the engine had died"});
  return results;
}

std::unique_ptr<Engine> open_engine(IsolatedEngine::Factory factory, std::string library, bool in_process) {
  if (in_process) return factory(nullptr);
  return std::make_unique<IsolatedEngine>(std::move(factory), std::move(library));
}

}  // namespace emifuzz::targets::sql
