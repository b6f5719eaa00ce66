#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace emifuzz::targets::cc {

/// These are a function's instructions in order, by LLVM's numbers for them, without their operands.
using Opcodes = std::vector<std::uint32_t>;

/// Disassembles the functions of an ELF file whose names are `wanted`, for any machine that LLVM knows. A
/// part that the compiler has split off, such as "f.cold", counts as its function's. Any other file has none.
std::map<std::string, Opcodes> opcodes_by_function(std::string_view file,
                                                   const std::function<bool(std::string_view name)>& wanted);

}  // namespace emifuzz::targets::cc
