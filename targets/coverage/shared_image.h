#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "targets/coverage/binary.h"
#include "targets/process/sandbox.h"

namespace emifuzz::targets::coverage {

/// A copy of a binary's code with a breakpoint on each block, which lies in a sandbox. Every process that
/// starts there with `kPreload` in its environment runs that copy, and logs the blocks that it reaches.
class SharedImage {
 public:
  /// The path is relative, as the loader splits at spaces and colons.
  static constexpr const char* kPreload = "LD_PRELOAD=./tracer.so";
  /// While there is no image, such a process lists its binaries in this file.
  static constexpr std::string_view kListFile = "tracer.list";

  struct Hit {
    std::uint32_t block;
    /// GCC tells which function it was compiling.
    std::string function;
  };

  /// Compiles the library that `kPreload` names. Returns false if this machine cannot watch another process.
  static bool build_runtime(process::Sandbox& sandbox);

  /// This takes seconds. `stays_watched` says what `times` means. Throws `std::system_error`.
  SharedImage(const std::string& binary, unsigned times, process::Sandbox& sandbox);
  SharedImage(const SharedImage&) = delete;
  SharedImage& operator=(const SharedImage&) = delete;
  ~SharedImage();

  /// Returns the watched blocks that have run since the last call.
  std::vector<Hit> take();
  [[nodiscard]] const Binary& binary() const { return binary_; }
  [[nodiscard]] std::string path() const;

 private:
  process::Sandbox& sandbox_;
  Binary binary_;
  unsigned times_;
  std::uint64_t runs_ = 0;
  std::unordered_map<std::uint32_t, unsigned> times_seen_;
  std::size_t mapped_bytes_ = 0;
  char* image_ = nullptr;
};

}  // namespace emifuzz::targets::coverage
