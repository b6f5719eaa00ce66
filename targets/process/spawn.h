#pragma once

#include <sys/types.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "targets/process/sandbox.h"

namespace emifuzz::targets::process {

struct Launch {
  std::vector<std::string> arguments;
  /// The whole environment.
  std::vector<std::string> environment;
  std::string folder;
  /// Standard input, output and error. No other descriptor is inherited.
  std::array<int, 3> streams;
  /// With limits, the process also cannot leave its process group.
  std::optional<Limits> limits;
  std::optional<Namespaces> jail;
  /// If set, the new process sends its id there as a line before it runs any foreign code.
  int announce_to = -1;
};

/// Starts a process as the leader of a new process group, without copying our address space.
pid_t spawn(const Launch& launch);

}  // namespace emifuzz::targets::process
