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
  /// As `Program::has_other_files`.
  bool has_other_files = false;
};

struct Parsed {
  std::optional<Program> program;
  /// Without a program: the first error, and where it is.
  std::string error;
  Location error_location;
};

Parsed parse(std::string text, const ParseOptions& options);

/// Whether Clang takes the text for C++ without an error.
bool parses_as_cpp(const std::string& text, const ParseOptions& options);

}  // namespace emifuzz::mutators::c
