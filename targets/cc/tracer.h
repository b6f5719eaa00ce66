#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>

#include "targets/cc/compiler.h"
#include "targets/coverage/binary.h"
#include "targets/process/sandbox.h"

namespace emifuzz::targets::cc {

/// Tells which basic blocks of an unmodified compiler run: those of GCC's cc1, or of the LLVM library under
/// Clang. They get breakpoints in a copy of the code, which lies in the sandbox.
class Tracer {
 public:
  /// Returns the path of the binary that holds the optimiser, or nothing if this compiler cannot be traced
  /// here. It readies the sandbox, in which there must be no tracer.
  static std::optional<std::string> find_optimiser(const Compiler& compiler, const Compiler& reference,
                                                   process::Sandbox& sandbox);

  /// This takes seconds. `coverage::stays_watched` says what `times` means. Throws `std::system_error`.
  Tracer(const std::string& optimiser, unsigned times, process::Sandbox& sandbox);
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer();

  /// Builds as `Compiler::build` does, with the blocks that ran as the features.
  Build build(const Compiler& compiler, Job job);

  [[nodiscard]] const coverage::Binary& binary() const { return binary_; }

 private:
  process::Sandbox& sandbox_;
  coverage::Binary binary_;
  unsigned times_;
  std::uint64_t builds_ = 0;
  std::unordered_map<std::uint32_t, unsigned> times_seen_;
  std::size_t mapped_bytes_ = 0;
  char* image_ = nullptr;
};

}  // namespace emifuzz::targets::cc
