#include "targets/process/sandbox.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include <llvm/Support/Errno.h>

#include "targets/cpu_time.h"
#include "targets/process/spawn.h"

namespace emifuzz::targets::process {
namespace {

// Each line names the process group that runs now, or none. The input ends when its writer dies.
constexpr std::string_view kJanitorScript = R"(trap '' HUP INT TERM
while read -r line && [ "$line" != done ]; do group=$line; done
[ -z "$group" ] || kill -s KILL -- "-$group"
rm -rf -- "$1" || { sleep 1; chmod -R u+rwx -- "$1"; rm -rf -- "$1"; })";

constexpr int kTickMilliseconds = 100;

[[noreturn]] void fail(const std::string& what) {
  throw std::system_error(errno, std::generic_category(), what);
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  void reset() {
    if (number_ >= 0) close(std::exchange(number_, -1));
  }
  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

Descriptor open_or_fail(const std::string& path, int flags) {
  const int number =
      llvm::sys::RetryAfterSignal(-1, [&] { return open(path.c_str(), flags | O_CLOEXEC, 0600); });
  if (number < 0) fail("cannot open " + path);
  return Descriptor(number);
}

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

Pipe make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot make a pipe");
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

/// Appends what can be read now, and stops once `text` is longer than `limit`. Closes `source` at its end.
void drain(Descriptor& source, std::string& text, std::size_t limit) {
  std::array<char, 16384> buffer{};
  while (source.get() >= 0) {
    const ssize_t count =
        llvm::sys::RetryAfterSignal(-1, [&] { return ::read(source.get(), buffer.data(), buffer.size()); });
    if (count == 0) source.reset();
    if (count <= 0 || text.size() > limit) return;
    text.append(buffer.data(), static_cast<std::size_t>(count));
  }
}

bool has_exited(pid_t child) {
  siginfo_t info{};
  const int status = llvm::sys::RetryAfterSignal(
      -1, [&] { return waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT); });
  return status != 0 || info.si_pid != 0;
}

/// Collects output until the child exits or has to be stopped, and says why if so.
std::optional<Ending> watch(pid_t child, Descriptor& out, Descriptor& err, const Limits& limits,
                            Result& result) {
  // Where the kernel has no such descriptor, the tick notices the exit.
  const Descriptor exit_notice(static_cast<int>(syscall(SYS_pidfd_open, child, 0)));
  const double patience = limits.stall_seconds > 0 ? limits.stall_seconds : 30 + (20 * limits.cpu_seconds);
  // Counted in ticks, so that time for which we were suspended does not count.
  double waited = 0;
  while (waited < patience) {
    const bool exited = has_exited(child);
    drain(out, result.out, limits.output_bytes);
    drain(err, result.err, limits.output_bytes);
    if (result.out.size() > limits.output_bytes) return Ending::too_much_output;
    if (exited) return std::nullopt;
    std::array<pollfd, 3> sources = {
        {{out.get(), POLLIN, 0}, {err.get(), POLLIN, 0}, {exit_notice.get(), POLLIN, 0}}};
    if (poll(sources.data(), sources.size(), kTickMilliseconds) == 0) waited += kTickMilliseconds / 1000.0;
  }
  return Ending::stalled;
}

std::vector<std::string> environment_with(std::vector<std::string> settings) {
  const auto overrides = static_cast<std::ptrdiff_t>(settings.size());
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view inherited = *entry;
    const std::string_view name = inherited.substr(0, inherited.find('=') + 1);
    if (std::none_of(settings.begin(), settings.begin() + overrides,
                     [&](const std::string& setting) { return setting.starts_with(name); }))
      settings.emplace_back(inherited);
  }
  return settings;
}

void tell(int socket, std::string_view line) {
  llvm::sys::RetryAfterSignal(-1, [&] { return send(socket, line.data(), line.size(), MSG_NOSIGNAL); });
}

}  // namespace

Sandbox::Sandbox()
    : folder_(std::filesystem::absolute(std::filesystem::temp_directory_path()) / "emifuzz-XXXXXX"),
      owner_(getpid()) {
  const Descriptor nowhere = open_or_fail("/dev/null", O_WRONLY);
  if (mkdtemp(folder_.data()) == nullptr) fail("cannot make the temporary folder " + folder_);
  std::array<int, 2> ends = {-1, -1};
  try {
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail("cannot make a socket");
    const Descriptor janitors_end(ends[1]);
    janitor_ = spawn({.arguments = {"/bin/sh", "-c", std::string(kJanitorScript), "janitor", folder_},
                      .environment = {"PATH=/usr/bin:/bin"},
                      .folder = "/",
                      .streams = {janitors_end.get(), nowhere.get(), nowhere.get()}});
  } catch (const std::system_error&) {
    close(ends[0]);
    rmdir(folder_.c_str());
    throw;
  }
  janitor_socket_ = ends[0];
}

Sandbox::~Sandbox() {
  // A forked copy of us leaves the folder to the original.
  if (getpid() == owner_) {
    tell(janitor_socket_, "done\n");
    llvm::sys::RetryAfterSignal(-1, [&] { return waitpid(janitor_, nullptr, 0); });
  }
  close(janitor_socket_);
  if (jail_) std::ranges::for_each(*jail_, close);
}

bool Sandbox::can_jail() {
  if (std::exchange(has_tried_jail_, true)) return jail_.has_value();
  jail_ = build_jail(folder_);
  // Some kernels let namespaces be made but not entered.
  if (jail_ && !run({.arguments = {"/bin/sh", "-c", ":"}, .is_jailed = true}).succeeded()) {
    std::ranges::for_each(*jail_, close);
    jail_.reset();
  }
  return jail_.has_value();
}

std::string Sandbox::describe() {
  return can_jail() ? "bubblewrap: no network, a read-only file system, and limits of CPU, memory and output"
                    : "limits of CPU, memory and output only; bubblewrap is missing, or does not work here";
}

Result Sandbox::run(const Command& command) {
  const bool is_jailed = command.is_jailed && can_jail();
  const Descriptor input =
      open_or_fail(command.input_file.empty() ? "/dev/null" : path_of(command.input_file), O_RDONLY);
  Pipe out = make_pipe();
  Pipe err = make_pipe();
  std::vector<std::string> settings = command.environment;
  settings.insert(settings.end(), {"TMPDIR=" + folder_, "LC_ALL=C"});
  const pid_t child = spawn({.arguments = command.arguments,
                             .environment = environment_with(std::move(settings)),
                             .folder = command.folder.empty() ? folder_ : path_of(command.folder),
                             .streams = {input.get(), out.writer.get(), err.writer.get()},
                             .limits = command.limits,
                             .jail = is_jailed ? jail_ : std::nullopt,
                             .announce_to = janitor_socket_});
  out.writer.reset();
  err.writer.reset();

  Result result;
  const std::optional<Ending> stopped = watch(child, out.reader, err.reader, command.limits, result);
  // Until the leader is reaped, its id cannot come to name another group.
  kill(-child, SIGKILL);
  tell(janitor_socket_, "\n");
  int status = 0;
  rusage usage{};
  if (llvm::sys::RetryAfterSignal(-1, [&] { return wait4(child, &status, 0, &usage); }) < 0)
    fail("cannot wait for " + command.arguments.front());
  result.cpu_seconds = cpu_seconds_of(usage);
  cpu_seconds_ += result.cpu_seconds;

  result.code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
  const bool timer_fired = WIFSIGNALED(status) && (result.code == SIGPROF || result.code == SIGXCPU);
  if (stopped) {
    result.ending = *stopped;
  } else if (timer_fired || (status != 0 && result.cpu_seconds >= command.limits.cpu_seconds)) {
    result.ending = Ending::out_of_time;
  } else if (WIFSIGNALED(status)) {
    result.ending = Ending::signalled;
  }
  return result;
}

void Sandbox::write(std::string_view name, std::string_view content) const {
  const Descriptor file = open_or_fail(path_of(name), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW);
  while (!content.empty()) {
    const ssize_t count =
        llvm::sys::RetryAfterSignal(-1, [&] { return ::write(file.get(), content.data(), content.size()); });
    if (count < 0) fail("cannot write " + path_of(name));
    content.remove_prefix(static_cast<std::size_t>(count));
  }
}

std::string Sandbox::read(std::string_view name) const {
  Descriptor file(open(path_of(name).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW));
  std::string content;
  drain(file, content, content.max_size());
  return content;
}

void Sandbox::remove(std::string_view name) const { unlink(path_of(name).c_str()); }

std::string Sandbox::path_of(std::string_view name) const { return folder_ + "/" + std::string(name); }

}  // namespace emifuzz::targets::process
