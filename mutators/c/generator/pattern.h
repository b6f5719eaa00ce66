#pragma once

#include <functional>
#include <string_view>

#include "mutators/c/generator/term.h"

namespace emifuzz::mutators::c::generator {

/// A pattern is an expression of C, such as "((W)x + y + 1) >> 1". Each letter stands for a term, or in a
/// cast for a type, and these two functions say for which. Casts may also name i8, u8, and so on up to u64.
struct PatternLetters {
  std::function<Term(char)> term;
  std::function<Type(char)> type;
};

/// The pattern must be well formed.
Term instantiate(std::string_view pattern, const Arithmetic& arithmetic, const PatternLetters& letters);

}  // namespace emifuzz::mutators::c::generator
