#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "targets/process/child.h"

namespace emifuzz::targets::process {

struct Command {
  /// The first argument is a path. No shell is involved.
  std::vector<std::string> arguments;
  Limits limits;
  /// Standard input comes from this file of the sandbox, if one is named.
  std::string input_file;
  /// Each "NAME=value" is added to what `environment_with` gives.
  std::vector<std::string> environment;
  /// Where `Sandbox::can_isolate`, the command has no network and can write only to the sandbox.
  bool is_isolated = false;
  /// The working folder is relative to the sandbox.
  std::string folder;
  Inherit inherit = Inherit::locations;
};

enum class Ending : std::uint8_t { exited, signalled, out_of_time, too_much_output, stalled };

struct Result {
  Ending ending = Ending::exited;
  /// This is the exit status, or the number of the signal.
  int code = 0;
  std::string out;
  std::string err;
  double cpu_seconds = 0;

  [[nodiscard]] bool succeeded() const { return ending == Ending::exited && code == 0; }
};

/// A private temporary folder in which commands run, one at a time, under limits. Neither the folder nor any
/// process outlives it, even if we are killed: a cleaner process waits for that. Failures of the machine are
/// thrown as `std::system_error`.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  /// Throws `CannotStart` if the fault is the command's. A folder that is full, or in which nothing may be
  /// executed, is a failure of the machine.
  Result run(const Command& command);
  /// Says whether bubblewrap works here, which is tried at the first call.
  bool can_isolate();
  /// Says what an isolated command can do here, for `emifuzz doctor`.
  std::string describe();

  void write(std::string_view name, std::string_view content) const;
  /// Returns an empty text if there is no such file.
  [[nodiscard]] std::string read(std::string_view name) const;
  void remove(std::string_view name) const;

  [[nodiscard]] const std::string& folder() const { return folder_; }
  /// Returns the CPU time of all commands so far.
  [[nodiscard]] double cpu_seconds() const { return cpu_seconds_; }

 private:
  void start(std::optional<Child>& child, Launch launch);
  void require_space() const;
  [[nodiscard]] std::string path_of(std::string_view name) const;

  std::string folder_;
  pid_t owner_ = getpid();
  Descriptor cleaner_socket_;
  std::optional<Child> cleaner_;
  double cpu_seconds_ = 0;
  bool has_tried_isolation_ = false;
  std::optional<Namespaces> namespaces_;
};

}  // namespace emifuzz::targets::process
