#include <fcntl.h>
#include <linux/securebits.h>
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>

#include <llvm/Support/Errno.h>

#include "targets/process/child.h"
#include "targets/process/words.h"

namespace emifuzz::targets::process {
namespace {

std::string read_line(int source) {
  std::string line;
  for (char letter = 0; llvm::sys::RetryAfterSignal(-1, read, source, &letter, 1) > 0 && letter != '\n';)
    line += letter;
  return line;
}

}  // namespace

std::optional<Namespaces> make_namespaces(const std::string& folder) {
  const auto bubblewrap = find_program("bwrap");
  if (!bubblewrap) return std::nullopt;
  Words arguments = {*bubblewrap, "--unshare-user", "--unshare-net", "--ro-bind", "/",
                     "/",         "--bind",         folder,          folder};
  for (const char* device : {"/dev/null", "/dev/zero", "/dev/urandom"})
    arguments.insert(arguments.end(), {"--dev-bind", device, device});
  arguments.insert(arguments.end(), {"/bin/sh", "-c", "echo $$; read -r _"});
  auto [ours, theirs] = make_socket_pair();
  Child child({.arguments = arguments, .streams = {{theirs.get(), theirs.get(), theirs.get()}}});
  theirs = Descriptor();

  // If bubblewrap fails, the line is its complaint, and nothing opens.
  const std::string shell = read_line(ours.get());
  const auto open_namespace = [&](const char* kind) {
    return Descriptor(open(("/proc/" + shell + "/ns/" + kind).c_str(), O_RDONLY | O_CLOEXEC));
  };
  Namespaces namespaces = {open_namespace("user"), open_namespace("mnt"), open_namespace("net")};
  ours = Descriptor();
  child.wait();
  if (std::ranges::all_of(namespaces, &Descriptor::operator bool)) return namespaces;
  return std::nullopt;
}

bool enter(const Namespaces& namespaces) {
  // Entering gives every capability there. With these bits, not even root keeps them across exec.
  return std::ranges::all_of(namespaces, [](const Descriptor& one) { return setns(one.get(), 0) == 0; }) &&
         prctl(PR_SET_SECUREBITS, SECBIT_NOROOT | SECBIT_NOROOT_LOCKED, 0, 0, 0) == 0;
}

}  // namespace emifuzz::targets::process
