#pragma once

#include <optional>
#include <string>

#include "targets/cc/compiler.h"
#include "targets/coverage/shared_image.h"

namespace emifuzz::targets::cc {

/// Tells which basic blocks of an unmodified compiler run: those of GCC's cc1, or of the LLVM library under
/// Clang. They get breakpoints in a copy of the code, which lies in the sandbox.
class Tracer {
 public:
  /// Returns the path of the binary that holds the optimiser, or nothing if this compiler cannot be traced
  /// here. It readies the sandbox, in which there must be no tracer.
  static std::optional<std::string> find_optimiser(const Compiler& compiler, process::Sandbox& sandbox);

  /// This takes seconds. `coverage::stays_watched` says what `times` means. Throws `std::system_error`.
  Tracer(const std::string& optimiser, unsigned times, process::Sandbox& sandbox)
      : sandbox_(sandbox), image_(optimiser, times, sandbox) {}

  /// Builds as `Compiler::build` does, with the blocks that ran as the features.
  Build build(const Compiler& compiler, Job job);

  [[nodiscard]] const coverage::Binary& binary() const { return image_.binary(); }

 private:
  process::Sandbox& sandbox_;
  coverage::SharedImage image_;
};

}  // namespace emifuzz::targets::cc
