#include "targets/process/spawn.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cmath>
#include <csignal>
#include <cstddef>
#include <system_error>

namespace emifuzz::targets::process {
namespace {

constexpr rlim_t kLargestFile = rlim_t{256} << 20;
constexpr int kCannotStart = 127;

struct Prepared {
  const Launch* launch;
  std::vector<char*> arguments;
  std::vector<char*> environment;
};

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
  set_limit(RLIMIT_CORE, 0, 0);
  set_limit(RLIMIT_FSIZE, kLargestFile, kLargestFile);
  if (limits.memory_bytes != 0) set_limit(RLIMIT_AS, limits.memory_bytes, limits.memory_bytes);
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

/// Shares our memory until exec, so it must not allocate. What it returns is the exit status.
int become(void* argument) {
  const auto& [launch, arguments, environment] = *static_cast<const Prepared*>(argument);
  setpgid(0, 0);
  if (launch->announce_to >= 0) announce(launch->announce_to);
  for (std::size_t stream = 0; stream < launch->streams.size(); ++stream)
    dup2(launch->streams[stream], static_cast<int>(stream));
  if (launch->jail && !enter_jail(*launch->jail)) return kCannotStart;
  syscall(SYS_close_range, 3U, ~0U, 0U);
  if (chdir(launch->folder.c_str()) != 0) return kCannotStart;
  if (launch->limits) {
    impose(*launch->limits);
    forbid_leaving_the_group();
  }
  struct sigaction standard{};
  standard.sa_handler = SIG_DFL;
  for (int number = 1; number < NSIG; ++number) sigaction(number, &standard, nullptr);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  execve(arguments.front(), arguments.data(), environment.data());
  return kCannotStart;
}

}  // namespace

pid_t spawn(const Launch& launch) {
  std::vector<std::string> arguments = launch.arguments;
  std::vector<std::string> environment = launch.environment;
  Prepared prepared{&launch, pointers_to(arguments), pointers_to(environment)};
  std::vector<std::max_align_t> stack(2048);

  // None of our handlers may run in the child while it shares our memory.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t child = clone(become, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK | SIGCHLD, &prepared);
  const int error = errno;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  if (child < 0) throw std::system_error(error, std::generic_category(), "cannot start " + arguments.front());
  return child;
}

}  // namespace emifuzz::targets::process
