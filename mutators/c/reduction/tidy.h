#pragma once

#include <functional>
#include <optional>
#include <string>

#include "mutators/c/program.h"

namespace emifuzz::mutators::c {

/// With functions named f, g, ..., variables a, b, ..., and types and labels likewise, in order of
/// appearance.
std::string with_canonical_names(const Program& program);

/// With prototypes in the place of the standard headers that small programs need only for a function or two.
/// Compilers' maintainers ask for that, and it halves the time to compile.
std::string without_common_headers(const std::string& text);

using Preprocessor = std::function<std::optional<std::string>(const std::string&)>;
/// With its own macros expanded, and its #include lines kept.
std::optional<std::string> with_macros_expanded(const std::string& text, const Preprocessor& preprocess);

}  // namespace emifuzz::mutators::c
