#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "mutators/c/program.h"

namespace emifuzz::mutators::c {

inline constexpr std::size_t kLargestProgram = std::size_t{4} << 20;

struct ParseOptions {
  /// The path of a Clang 19 driver; its built-in headers are found from there. It is not run.
  std::string clang;
  /// Such as -I, -D and -std.
  std::vector<std::string> flags;
};

struct Parsed {
  std::optional<Program> program;
  /// Without a program: the first error, and its line or zero.
  std::string error;
  int error_line = 0;
};

Parsed parse(std::string text, const ParseOptions& options);

}  // namespace emifuzz::mutators::c
