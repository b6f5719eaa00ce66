#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "mutators/c/frontend/parse.h"

namespace emifuzz::mutators::c {

/// A `CutFunction` is a unit: a function of some file, all that it needs, and an entry that takes integers.
struct CutFunction {
  std::string text;
  /// These are its names at file scope, which `make_piece` must change. The entry's is the last.
  std::vector<std::string> names;

  /// A function with loops and many operators gives a compiler more to get wrong, and deserves more edits.
  int weight = 1;

  static auto fields(auto& self) { return std::tie(self.text, self.names, self.weight); }
};

struct CutFile {
  std::vector<CutFunction> functions;
  /// This counts the other functions of the file by the reason why they were left.
  std::map<std::string, int> left;
};

/// Cuts out each function that needs only constructs whose misuse the reference can detect. The copy need not
/// mean what the original does. The file may have errors. With `is_portable`, the copy depends neither on the
/// order of bytes nor on the width of `long` and pointers.
CutFile cut_functions(const std::string& text, const std::string& path, const ParseOptions& options,
                      bool is_portable = false);

}  // namespace emifuzz::mutators::c
