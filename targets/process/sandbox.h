#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "targets/process/jail.h"

namespace emifuzz::targets::process {

struct Limits {
  /// For the command itself; each process that it starts gets as much again, rounded up to whole seconds.
  double cpu_seconds = 10;
  /// Of address space. Zero for none, as sanitizers reserve terabytes.
  std::size_t memory_bytes = std::size_t{4} << 30;
  /// For standard output. Standard error is cut off at the same length, without ending the command.
  std::size_t output_bytes = std::size_t{1} << 20;
  /// Ends a command that waits for something, and so uses no CPU. No verdict may rest on it.
  double stall_seconds = 0;
};

struct Command {
  /// The first is a path. No shell is involved.
  std::vector<std::string> arguments;
  Limits limits;
  /// A file in the sandbox; empty for no input.
  std::string input_file;
  /// "NAME=value", on top of our own environment.
  std::vector<std::string> environment;
  /// Where `Sandbox::can_jail`, it has no network and can write only to the sandbox.
  bool is_jailed = false;
  /// The working folder, relative to the sandbox.
  std::string folder;
};

enum class Ending : std::uint8_t { exited, signalled, out_of_time, too_much_output, stalled };

struct Result {
  Ending ending = Ending::exited;
  /// The exit status, or the number of the signal.
  int code = 0;
  std::string out;
  std::string err;
  double cpu_seconds = 0;

  [[nodiscard]] bool succeeded() const { return ending == Ending::exited && code == 0; }
};

/// A private temporary folder in which commands run, one at a time, under limits. Neither the folder nor any
/// process outlives it, even if we are killed: a janitor process waits for that. Failures of the machine are
/// thrown as `std::system_error`.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  /// A command that cannot be started exits with 127.
  Result run(const Command& command);
  /// Whether bubblewrap works here. It is tried when first asked.
  bool can_jail();
  /// What a jailed command can do here, for `emifuzz doctor`.
  std::string describe();

  void write(std::string_view name, std::string_view content) const;
  /// Empty if there is no such file.
  [[nodiscard]] std::string read(std::string_view name) const;
  void remove(std::string_view name) const;

  [[nodiscard]] const std::string& folder() const { return folder_; }
  /// Of every command so far.
  [[nodiscard]] double cpu_seconds() const { return cpu_seconds_; }

 private:
  [[nodiscard]] std::string path_of(std::string_view name) const;

  std::string folder_;
  pid_t owner_;
  pid_t janitor_ = -1;
  int janitor_socket_ = -1;
  double cpu_seconds_ = 0;
  bool has_tried_jail_ = false;
  std::optional<Namespaces> jail_;
};

}  // namespace emifuzz::targets::process
