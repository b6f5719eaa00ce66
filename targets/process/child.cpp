#include "targets/process/child.h"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdio>

#include <llvm/Support/Errno.h>

#include "targets/cpu_time.h"
#include "targets/process/unprivileged.h"

namespace emifuzz::targets::process {
namespace {

constexpr rlim_t kLargestFile = rlim_t{256} << 20;
constexpr int kCannotStart = 127;

struct Prepared {
  const Launch& launch;
  pid_t parent;
  std::vector<char*> arguments;
  std::vector<char*> environment;
  /// A child that shares our memory leaves its `errno` here if it cannot execute the file.
  int error = 0;
};

/// Toolchains that are installed outside the system's folders need these. The last two say how a target that
/// was built with sanitizers starts.
constexpr std::array<std::string_view, 12> kLocations = {
    "PATH=",           "HOME=",           "LD_LIBRARY_PATH=", "LIBRARY_PATH=",
    "CPATH=",          "C_INCLUDE_PATH=", "COMPILER_PATH=",   "GCC_EXEC_PREFIX=",
    "QEMU_LD_PREFIX=", "QEMU_CPU=",       "ASAN_OPTIONS=",    "UBSAN_OPTIONS="};

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

void set_limit(int resource, rlim_t soft, rlim_t hard) {
  const rlimit limit{soft, hard};
  setrlimit(resource, &limit);
}

void impose(const Limits& limits) {
  const auto whole_seconds = static_cast<rlim_t>(std::ceil(limits.cpu_seconds));
  set_limit(RLIMIT_CPU, whole_seconds + 1, whole_seconds + 2);
  set_limit(RLIMIT_FSIZE, kLargestFile, kLargestFile);
  if (limits.memory_bytes != 0) set_limit(RLIMIT_DATA, limits.memory_bytes, limits.memory_bytes);
  // Unlike the limit above, this timer counts fractions of a second. It survives exec.
  const auto microseconds = static_cast<long>(limits.cpu_seconds * 1e6);
  const itimerval timer{{0, 0}, {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

/// Killing the group then reaches every descendant, even one that tries to become a daemon.
void forbid_leaving_the_group() {
  std::array<sock_filter, 5> rules = {{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_setsid, 2, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_setpgid, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
  }};
  const sock_fprog filter{rules.size(), rules.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter);
}

void announce(int socket) {
  std::array<char, 16> line{};
  char* end = std::to_chars(line.data(), &line.back(), getpid()).ptr;
  *end++ = '\n';
  send(socket, line.data(), static_cast<std::size_t>(end - line.data()), MSG_NOSIGNAL);
}

/// Does what every child does first, without allocating. Returns false if the child must not go on.
bool set_up(const Launch& launch, pid_t parent, int kept_descriptor = STDERR_FILENO) {
  setpgid(0, 0);
  if (launch.announce_to >= 0) announce(launch.announce_to);
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) dup2((*launch.streams)[stream], stream);
  if (launch.namespaces != nullptr && !enter(*launch.namespaces)) return false;
  syscall(SYS_close_range, STDERR_FILENO + 1, kept_descriptor - 1, 0U);
  syscall(SYS_close_range, kept_descriptor + 1, ~0U, 0U);
  if (!launch.folder.empty() && chdir(launch.folder.c_str()) != 0) return false;
  set_limit(RLIMIT_CORE, 0, 0);
  if (launch.limits) {
    impose(*launch.limits);
    forbid_leaving_the_group();
  }
  // A change of user clears the signal for the parent's death, so that is set afterwards.
  if (launch.is_unprivileged && !become_unprivileged()) return false;
  prctl(PR_SET_PDEATHSIG, launch.stop_signal);
  struct sigaction standard{};
  standard.sa_handler = SIG_DFL;
  for (int number = 1; number < NSIG; ++number) sigaction(number, &standard, nullptr);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  return launch.stop_signal == 0 || getppid() == parent;
}

/// May share our memory until exec, so it must not allocate. It returns the exit status.
int execute(void* argument) {
  auto& [launch, parent, arguments, environment, error] = *static_cast<Prepared*>(argument);
  if (set_up(launch, parent)) execve(arguments.front(), arguments.data(), environment.data());
  error = errno;
  return kCannotStart;
}

/// Starts the program without copying our address space, which would cost more than many commands do.
pid_t execute_without_fork(Prepared& prepared) {
  std::vector<std::max_align_t> stack(2048);
  // None of our handlers may run in the child while it shares our memory.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t child =
      clone(execute, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, &prepared);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return child;
}

}  // namespace

std::vector<std::string> environment_with(std::vector<std::string> settings, Inherit inherit) {
  settings.emplace_back("LC_ALL=C");
  const auto overrides = static_cast<std::ptrdiff_t>(settings.size());
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view inherited = *entry;
    const std::string_view name = inherited.substr(0, inherited.find('=') + 1);
    if (inherit == Inherit::locations && std::ranges::count(kLocations, name) == 0) continue;
    if (std::none_of(settings.begin(), settings.begin() + overrides,
                     [&](const std::string& setting) { return setting.starts_with(name); }))
      settings.emplace_back(inherited);
  }
  return settings;
}

Child::Child(Launch launch) : stop_signal_(launch.stop_signal) {
  if (!launch.streams) launch.streams = open_log();
  Prepared prepared{launch, parent_, pointers_to(launch.arguments), pointers_to(launch.environment)};
  // libc changes the user of every thread that it knows, so that takes a real fork.
  pid_ = launch.is_unprivileged ? fork() : execute_without_fork(prepared);
  if (pid_ < 0) throw_errno("cannot start " + launch.arguments.front());
  if (pid_ == 0) {
    execute(&prepared);
    std::perror("error: cannot start it");
    _exit(kCannotStart);
  }
  if (prepared.error != 0) {
    wait();
    throw CannotStart(prepared.error, std::generic_category(), "cannot start " + launch.arguments.front());
  }
  setpgid(pid_, pid_);
}

Child::Child(const std::function<void(Channel&)>& work) {
  const Launch launch{.folder = "", .streams = open_log()};
  auto [ours, theirs] = make_socket_pair();
  std::fflush(nullptr);
  pid_ = fork();
  if (pid_ < 0) throw_errno("cannot start a process");
  if (pid_ == 0) {
    ours = Descriptor();
    Channel channel(std::move(theirs));
    try {
      if (!set_up(launch, parent_, channel.descriptor())) _exit(kCannotStart);
      work(channel);
      _exit(EXIT_SUCCESS);
    } catch (const std::exception& error) {
      std::fprintf(stderr, "%s\n", error.what());
    } catch (...) {
      std::terminate();
    }
    _exit(EXIT_FAILURE);
  }
  // The child does this too, but we may signal its group before it has run.
  setpgid(pid_, pid_);
  channel_ = Channel(std::move(ours));
}

Child::~Child() {
  // A forked copy of us leaves the child to the original.
  if (exit_ || getpid() != parent_) return;
  kill();
  llvm::sys::RetryAfterSignal(-1, waitpid, pid_, nullptr, 0);
}

std::array<int, 3> Child::open_log() {
  no_input_ = Descriptor(open("/dev/null", O_RDONLY | O_CLOEXEC));
  log_ = Descriptor(memfd_create("log", MFD_CLOEXEC));
  if (!no_input_ || !log_ || fcntl(log_.get(), F_SETFL, O_APPEND) != 0) throw_errno("cannot make a log");
  return {no_input_.get(), log_.get(), log_.get()};
}

std::string Child::log() const {
  std::string text(std::max<off_t>(lseek(log_.get(), 0, SEEK_END), 0), '\0');
  text.resize(std::max<ssize_t>(pread(log_.get(), text.data(), text.size(), 0), 0));
  return text;
}

void Child::clear_log_if_longer_than(off_t bytes) const {
  if (lseek(log_.get(), 0, SEEK_END) > bytes) std::ignore = ftruncate(log_.get(), 0);
}

bool Child::has_exited() const {
  siginfo_t info{};
  return exit_ || waitid(P_PID, static_cast<id_t>(pid_), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

void Child::kill() const {
  // If we ourselves run under limits, the child could not make a group of its own.
  if (!exit_ && ::kill(-pid_, stop_signal_) != 0) ::kill(pid_, stop_signal_);
}

const Exit& Child::wait() {
  if (exit_) return *exit_;
  int status = 0;
  rusage usage{};
  if (llvm::sys::RetryAfterSignal(-1, wait4, pid_, &status, 0, &usage) < 0)
    throw_errno("cannot wait for a process");
  return exit_.emplace(Exit{.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                            .status = WIFEXITED(status) ? WEXITSTATUS(status) : 0,
                            .cpu_seconds = cpu_seconds_of(usage)});
}

}  // namespace emifuzz::targets::process
