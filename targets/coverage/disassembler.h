#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "targets/coverage/binary.h"

namespace emifuzz::targets::coverage {

/// The instruction that traps is one byte long, so it fits at the start of any block.
inline constexpr char kBreakpoint = '\xcc';

struct FunctionCode {
  std::uint32_t address;
  std::string_view bytes;
};

/// Returns where the blocks of x86-64 functions begin. One that does not decode to its very end is left out.
Blocks blocks_of(std::span<const FunctionCode> functions);

}  // namespace emifuzz::targets::coverage
