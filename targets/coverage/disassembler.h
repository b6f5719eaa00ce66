#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "targets/coverage/binary.h"

namespace emifuzz::targets::coverage {

/// The instruction that traps is one byte long, so it fits at the start of any block.
inline constexpr char kBreakpoint = '\xcc';

/// Decodes x86-64 code.
class Disassembler {
 public:
  Disassembler();
  ~Disassembler();

  /// Appends where the blocks of one function begin, or nothing if it does not decode to its very end.
  void add_blocks(std::string_view code, std::uint32_t address, Blocks& blocks) const;

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace emifuzz::targets::coverage
