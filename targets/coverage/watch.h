#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "targets/coverage/binary.h"

namespace emifuzz::targets::coverage {

enum class Method : std::uint8_t {
  /// No blocks, but what the target says of its own work.
  portable,
  /// One-shot breakpoints on an unmodified binary. They cost nothing once they have fired.
  breakpoints,
  /// The counters that -fsanitize=fuzzer-no-link compiles in.
  sanitizer_coverage,
};

/// "portable", "breakpoints" or "sanitizer-coverage".
std::string_view name_of(Method method);

/// The best that this machine has for a shared library.
Method method_for(const std::string& library);

/// Tells which blocks of a library have run in this process. There can be only one at a time, and only one
/// thread may use the library.
class Watch {
 public:
  /// `library` is loaded, and its method is not `portable`. Throws `std::system_error`.
  static std::unique_ptr<Watch> start(const std::string& library);

  Watch() = default;
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  virtual ~Watch() = default;

  /// The blocks that have run since the last call. One that has come back `times` times is watched no longer.
  virtual Blocks take(unsigned times) = 0;
};

}  // namespace emifuzz::targets::coverage
