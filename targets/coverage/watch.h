#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "targets/coverage/binary.h"

namespace emifuzz::targets::coverage {

enum class Method : std::uint8_t {
  /// There are no blocks; the features are what the target says of its own work.
  portable,
  /// An unmodified binary gets breakpoints, which cost nothing once they are removed.
  breakpoints,
  /// The library has the counters that -fsanitize=fuzzer-no-link compiles in.
  sanitizer_coverage,
};

/// Returns "portable", "breakpoints" or "sanitizer-coverage".
std::string_view name_of(Method method);

/// Returns the best method that this machine has for a shared library.
Method method_for(const std::string& library);

/// Says whether a block is watched further, after it was reported in `reports` of `runs` runs. A common block
/// is dropped after `times` reports, as each costs a trap. A rare one stays, so that a schedule sees which
/// cases reach it.
constexpr bool stays_watched(unsigned reports, unsigned times, std::uint64_t runs) {
  constexpr std::uint64_t kRunsPerReportOfARareBlock = 200;
  return reports < times + runs / kRunsPerReportOfARareBlock;
}

/// Tells which blocks of a library have run in this process. There can be only one at a time, and no thread
/// may be in the library during `take`.
class Watch {
 public:
  /// `library` is loaded at `base`, and its method is not `portable`. Throws `std::system_error`.
  static std::unique_ptr<Watch> start(const std::string& library, void* base);

  Watch() = default;
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  virtual ~Watch() = default;

  /// Returns the watched blocks that have run since the last call. `stays_watched` says for how long a block
  /// is watched.
  virtual Blocks take(unsigned times) = 0;
  /// Stops watching these blocks for good.
  virtual void ignore(const Blocks& blocks) = 0;
};

}  // namespace emifuzz::targets::coverage
