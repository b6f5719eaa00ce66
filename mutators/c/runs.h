#pragma once

#include <string>
#include <vector>

/// A program states its own inputs, so that a case or a finding is one text. Compilers ignore the lines:
///
///     #pragma emifuzz run "first argument" "second" < "standard input\n"
namespace emifuzz::mutators::c {

struct Run {
  std::vector<std::string> arguments;
  std::string input;

  bool operator==(const Run&) const = default;
};

/// One without arguments or input, if the text states none.
std::vector<Run> runs_of(const std::string& text);

/// The line that states a run.
std::string to_pragma(const Run& run);

}  // namespace emifuzz::mutators::c
