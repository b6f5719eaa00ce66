#pragma once

#include <sys/types.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "targets/process/channel.h"

namespace emifuzz::targets::process {

struct Limits {
  /// This limits the command itself. Each process that it starts gets as much again, in whole seconds.
  double cpu_seconds = 10;
  /// This limits writable memory, so an emulator may still reserve its guest's address space. Zero lifts the
  /// limit, as sanitizers map terabytes.
  std::size_t memory_bytes = std::size_t{4} << 30;
  /// More standard output ends the command. Standard error is only cut off at the same length.
  std::size_t output_bytes = std::size_t{1} << 20;
  /// This much wall time ends a command that waits for something. No verdict may rest on it.
  double stall_seconds = 0;
};

/// The user, mount and network namespaces, in the order in which they are entered.
using Namespaces = std::array<Descriptor, 3>;

/// Has bubblewrap make namespaces in which there is no network, and only `folder` can be written. It runs
/// once and then exits: entering its namespaces costs next to nothing, and hides no status or signal.
/// Returns nothing where bubblewrap is missing or does not work.
std::optional<Namespaces> make_namespaces(const std::string& folder);

/// Moves this process into the namespaces for good. It does not allocate.
bool enter(const Namespaces& namespaces);

/// The system refused to execute a file. Nothing of it ran.
class CannotStart : public std::system_error {
 public:
  using std::system_error::system_error;
};

/// Says how to start an executable file.
struct Launch {
  /// The first argument is a path.
  std::vector<std::string> arguments;
  /// This is the whole environment; `environment_with` makes the usual one.
  std::vector<std::string> environment;
  std::string folder = "/";
  /// These become standard input, output and error. By default the output goes to `Child::log`.
  std::optional<std::array<int, 3>> streams;
  /// The child gets this signal from `Child::kill` and when its parent dies. With 0 it outlives its parent.
  int stop_signal = SIGKILL;
  /// With limits, the child also cannot leave its process group.
  std::optional<Limits> limits;
  const Namespaces* namespaces = nullptr;
  /// If we are root, the child runs as the user nobody.
  bool is_unprivileged = false;
  /// The child writes its id to this socket, as a line, before it runs any foreign code.
  int announce_to = -1;
};

enum class Inherit : std::uint8_t {
  /// A child gets only the variables that say where programs, libraries and headers are.
  locations,
  everything,
};

/// Returns the "NAME=value" of `settings`, the C locale, and the variables that are inherited from us.
std::vector<std::string> environment_with(std::vector<std::string> settings,
                                          Inherit inherit = Inherit::locations);

struct Exit {
  /// The signal that ended the child, or 0 if it exited with `status`.
  int signal = 0;
  int status = 0;
  /// This includes the children that it waited for.
  double cpu_seconds = 0;

  [[nodiscard]] bool is_clean() const { return signal == 0 && status == 0; }
};

/// A process that dies with this object and with this process. It leads its own process group, so Ctrl-C does
/// not reach it. It has default signal handlers, dumps no core, and inherits no descriptor. Failures of the
/// machine are thrown as `std::system_error`.
class Child {
 public:
  /// Throws `CannotStart`. A child that `is_unprivileged` logs that cause instead, and exits with 127.
  explicit Child(Launch launch);
  /// Runs `work` in a fork, which never unwinds into the caller. An exception is logged and gives status 1.
  explicit Child(const std::function<void(Channel&)>& work);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  [[nodiscard]] pid_t pid() const { return pid_; }
  /// Returns our end of the channel that `work` was given.
  Channel& channel() { return channel_; }
  /// Returns what the child has written to its standard output and error.
  [[nodiscard]] std::string log() const;
  void clear_log_if_longer_than(off_t bytes) const;

  /// Leaves the child unreaped, so that its id cannot yet come to name another process.
  [[nodiscard]] bool has_exited() const;
  /// Signals the whole process group, unless the child has been waited for.
  void kill() const;
  const Exit& wait();

 private:
  /// Returns the default streams, which read nothing and write to the log.
  std::array<int, 3> open_log();

  pid_t parent_ = getpid();
  pid_t pid_ = -1;
  int stop_signal_ = SIGKILL;
  Descriptor no_input_;
  Descriptor log_;
  Channel channel_;
  std::optional<Exit> exit_;
};

}  // namespace emifuzz::targets::process
