#include "targets/process/jail.h"

#include <fcntl.h>
#include <linux/securebits.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include <llvm/Support/Errno.h>

#include "targets/process/spawn.h"
#include "targets/process/words.h"

namespace emifuzz::targets::process {
namespace {

std::string read_line(int source) {
  std::string line;
  for (char letter = 0;;) {
    const ssize_t count = read(source, &letter, 1);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0 || letter == '\n') return line;
    line += letter;
  }
}

}  // namespace

std::optional<Namespaces> build_jail(const std::string& folder) {
  const auto bubblewrap = find_program("bwrap");
  std::array<int, 2> ends{};
  if (!bubblewrap || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return std::nullopt;
  Words arguments = {*bubblewrap, "--unshare-user", "--unshare-net", "--ro-bind", "/",
                     "/",         "--bind",         folder,          folder};
  for (const char* device : {"/dev/null", "/dev/zero", "/dev/urandom"})
    arguments.insert(arguments.end(), {"--dev-bind", device, device});
  arguments.insert(arguments.end(), {"/bin/sh", "-c", "echo $$; read -r _"});
  const pid_t child = spawn({.arguments = arguments, .folder = "/", .streams = {ends[1], ends[1], ends[1]}});
  close(ends[1]);

  // If bubblewrap fails, this is its complaint, and nothing opens.
  const std::string inmate = read_line(ends[0]);
  const auto open_namespace = [&](const char* kind) {
    return open(("/proc/" + inmate + "/ns/" + kind).c_str(), O_RDONLY | O_CLOEXEC);
  };
  const Namespaces namespaces = {open_namespace("user"), open_namespace("mnt"), open_namespace("net")};
  close(ends[0]);
  llvm::sys::RetryAfterSignal(-1, waitpid, child, nullptr, 0);
  if (std::ranges::count(namespaces, -1) == 0) return namespaces;
  for (const int descriptor : namespaces) close(descriptor);
  return std::nullopt;
}

bool enter_jail(const Namespaces& namespaces) {
  // Entering gives every capability there. With these bits, not even root keeps them across exec.
  return std::ranges::all_of(namespaces, [](int descriptor) { return setns(descriptor, 0) == 0; }) &&
         prctl(PR_SET_SECUREBITS, SECBIT_NOROOT | SECBIT_NOROOT_LOCKED, 0, 0, 0) == 0;
}

}  // namespace emifuzz::targets::process
