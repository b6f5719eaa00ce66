#pragma once

#include <atomic>
#include <csignal>
#include <cstdint>
#include <vector>

#include "targets/coverage/binary.h"
#include "targets/coverage/watch.h"

namespace emifuzz::targets::coverage {

/// Overwrites the first byte of each block of a loaded library with a trap, whose handler puts it back.
class Breakpoints final : public Watch {
 public:
  /// `base` is where the library's address 0 lies. Throws `std::system_error`.
  Breakpoints(const Binary& binary, char* base);
  ~Breakpoints() override;

  /// Breakpoints need an x86-64 processor, a system that lets code be written to, and no debugger.
  static bool work_here();

  Blocks take(unsigned times) override;
  void ignore(const Blocks& blocks) override;

 private:
  static void on_trap(int signal, siginfo_t* info, void* context);
  /// Returns false if there is no breakpoint of ours at `place`.
  bool disarm(const char* place);

  char* base_;
  Blocks blocks_;
  // These two have an element for each block.
  std::vector<char> originals_;
  std::vector<unsigned> reports_;
  std::uint64_t runs_ = 0;
  /// This holds indexes into `blocks_`. It has room for all, as the handler must not allocate.
  std::vector<std::uint32_t> fired_;
  std::atomic<std::size_t> fired_count_ = 0;
  struct sigaction previous_{};
};

}  // namespace emifuzz::targets::coverage
