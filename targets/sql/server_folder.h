#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "targets/coverage/shared_image.h"
#include "targets/process/child.h"
#include "targets/process/sandbox.h"

namespace emifuzz::targets::sql {

/// The temporary folder in which a private server runs, as an unprivileged user.
class ServerFolder {
 public:
  /// Says whether the blocks of this program can be watched here.
  static bool can_watch(const std::string& program);

  process::Sandbox& sandbox() { return sandbox_; }
  [[nodiscard]] const std::string& path() const { return sandbox_.folder(); }
  /// Makes a subfolder in which the server may write, and returns its path.
  std::string make_folder(const std::string& name) const;
  /// The first argument is a path.
  [[nodiscard]] process::Launch launch_of(std::vector<std::string> arguments, int stop_signal) const;

  /// From now on, each start of `program` runs with breakpoints. Returns false if that was so before.
  bool watch(const std::string& program, unsigned times);
  /// Returns the watched blocks that have run since the last call.
  std::vector<std::uint32_t> take_blocks();

 private:
  process::Sandbox sandbox_;
  std::optional<coverage::SharedImage> image_;
};

/// Returns the text from `mark` to the end of its line, or nothing if the log lacks it.
std::string line_from(const std::string& log, std::string_view mark);

/// Says why a server, or the program that sets it up, has not done its job.
std::string complaint_of(process::Child& child);

/// Says whether a message of a server, in English, ends in the system's words for a lack of some resource.
bool names_lack_of_resources(std::string_view message);

}  // namespace emifuzz::targets::sql
