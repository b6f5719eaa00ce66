#include "targets/process/sandbox.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>

#include <cstdlib>
#include <filesystem>

#include <llvm/Support/Errno.h>

#include "targets/process/words.h"

namespace emifuzz::targets::process {
namespace {

// Each line names the process group that runs now, or none. The input ends when its writer dies.
constexpr std::string_view kCleanerScript = R"(trap '' HUP INT TERM
while read -r line && [ "$line" != done ]; do group=$line; done
[ -z "$group" ] || kill -s KILL -- "-$group"
rm -rf -- "$1" || { sleep 1; chmod -R u+rwx -- "$1"; rm -rf -- "$1"; })";

constexpr int kTickMilliseconds = 100;
/// A sanitized program and its object files take a few megabytes.
constexpr std::uintmax_t kLeastSpace = 8 << 20;

Descriptor open_or_fail(const std::string& path, int flags) {
  const int number =
      llvm::sys::RetryAfterSignal(-1, [&] { return open(path.c_str(), flags | O_CLOEXEC, 0600); });
  if (number < 0) throw_errno("cannot open " + path);
  return Descriptor(number);
}

std::string parent_of(const std::string& folder) { return std::filesystem::path(folder).parent_path(); }

/// Returns the end that reads, and the end that writes.
std::array<Descriptor, 2> make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot make a pipe");
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

/// Appends what can be read now, and stops once `text` is longer than `limit`. Closes `source` at its end.
void drain(Descriptor& source, std::string& text, std::size_t limit) {
  std::array<char, 16384> buffer{};
  while (source) {
    const ssize_t count =
        llvm::sys::RetryAfterSignal(-1, [&] { return ::read(source.get(), buffer.data(), buffer.size()); });
    if (count == 0) source = Descriptor();
    if (count <= 0 || text.size() > limit) return;
    text.append(buffer.data(), static_cast<std::size_t>(count));
  }
}

/// Collects output until the child exits or has to be stopped, and says why if so.
std::optional<Ending> watch(const Child& child, Descriptor& out, Descriptor& err, const Limits& limits,
                            Result& result) {
  // Where the kernel has no such descriptor, the tick notices the exit.
  const Descriptor exit_notice(static_cast<int>(syscall(SYS_pidfd_open, child.pid(), 0)));
  const double patience = limits.stall_seconds > 0 ? limits.stall_seconds : 30 + (20 * limits.cpu_seconds);
  // The wait is counted in ticks, so that time for which we were suspended does not count.
  double waited = 0;
  while (waited < patience) {
    const bool exited = child.has_exited();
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

}  // namespace

Sandbox::Sandbox()
    : folder_(std::filesystem::absolute(std::filesystem::temp_directory_path()) / "emifuzz-XXXXXX") {
  const Descriptor nowhere = open_or_fail("/dev/null", O_WRONLY);
  auto [ours, theirs] = make_socket_pair();
  if (mkdtemp(folder_.data()) == nullptr) throw_errno("cannot make the temporary folder " + folder_);
  try {
    cleaner_.emplace(Launch{.arguments = {"/bin/sh", "-c", std::string(kCleanerScript), "cleaner", folder_},
                            .environment = {"PATH=/usr/bin:/bin"},
                            .streams = {{theirs.get(), nowhere.get(), nowhere.get()}},
                            .stop_signal = 0});
  } catch (const std::system_error&) {
    rmdir(folder_.c_str());
    throw;
  }
  cleaner_socket_ = std::move(ours);
}

Sandbox::~Sandbox() {
  // A forked copy of us leaves the folder to the original.
  if (getpid() == owner_) send_all(cleaner_socket_, "done\n");
}

bool Sandbox::can_isolate() {
  if (std::exchange(has_tried_isolation_, true)) return namespaces_.has_value();
  namespaces_ = make_namespaces(folder_);
  // Some kernels let namespaces be made but not entered.
  try {
    if (namespaces_ && !run({.arguments = {"/bin/sh", "-c", ":"}, .is_isolated = true}).succeeded())
      namespaces_.reset();
  } catch (const CannotStart&) {
    namespaces_.reset();
  }
  return namespaces_.has_value();
}

std::string Sandbox::describe() {
  return can_isolate()
             ? "bubblewrap: no network, a read-only file system, and limits of CPU, memory and output"
             : "limits of CPU, memory and output only; bubblewrap is missing, or does not work here";
}

void Sandbox::start(std::optional<Child>& child, Launch launch) {
  const bool is_ours =
      !launch.arguments.front().starts_with('/') || launch.arguments.front().starts_with(folder_);
  try {
    child.emplace(std::move(launch));
  } catch (const CannotStart& error) {
    send_all(cleaner_socket_, "\n");
    struct statvfs mount{};
    if (is_ours && statvfs(folder_.c_str(), &mount) == 0 && (mount.f_flag & ST_NOEXEC) != 0)
      throw std::system_error(error.code(),
                              parent_of(folder_) + " is mounted noexec; set TMPDIR to another folder");
    if (error.code() == std::errc::not_enough_memory) throw std::system_error(error);
    throw;
  }
}

/// Programs tell of a full disk in many ways, and some by a crash.
void Sandbox::require_space() const {
  if (std::filesystem::space(folder_).available < kLeastSpace)
    throw std::system_error(ENOSPC, std::generic_category(),
                            parent_of(folder_) + " is full; set TMPDIR to another folder");
}

Result Sandbox::run(const Command& command) {
  const bool is_isolated = command.is_isolated && can_isolate();
  const Descriptor input =
      open_or_fail(command.input_file.empty() ? "/dev/null" : path_of(command.input_file), O_RDONLY);
  auto [out, their_out] = make_pipe();
  auto [err, their_err] = make_pipe();
  std::optional<Child> child;
  start(child, {.arguments = command.arguments,
                .environment = environment_with(concatenate(command.environment, {"TMPDIR=" + folder_}),
                                                command.inherit),
                .folder = command.folder.empty() ? folder_ : path_of(command.folder),
                .streams = {{input.get(), their_out.get(), their_err.get()}},
                .limits = command.limits,
                .namespaces = is_isolated ? &*namespaces_ : nullptr,
                .announce_to = cleaner_socket_.get()});
  their_out = Descriptor();
  their_err = Descriptor();

  Result result;
  const std::optional<Ending> stopped = watch(*child, out, err, command.limits, result);
  // Until the leader is reaped, its id cannot come to name another group.
  child->kill();
  send_all(cleaner_socket_, "\n");
  const Exit exit = child->wait();
  result.cpu_seconds = exit.cpu_seconds;
  cpu_seconds_ += result.cpu_seconds;

  result.code = exit.signal != 0 ? exit.signal : exit.status;
  const bool timer_fired = exit.signal == SIGPROF || exit.signal == SIGXCPU;
  if (stopped) {
    result.ending = *stopped;
  } else if (timer_fired || (!exit.is_clean() && result.cpu_seconds >= command.limits.cpu_seconds)) {
    result.ending = Ending::out_of_time;
  } else if (exit.signal != 0) {
    result.ending = Ending::signalled;
  }
  if (!result.succeeded()) require_space();
  return result;
}

void Sandbox::write(std::string_view name, std::string_view content) const {
  const Descriptor file = open_or_fail(path_of(name), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW);
  while (!content.empty()) {
    const ssize_t count =
        llvm::sys::RetryAfterSignal(-1, [&] { return ::write(file.get(), content.data(), content.size()); });
    if (count < 0) throw_errno("cannot write " + path_of(name));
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
