#pragma once

#include <string>

#include "mutators/c/program.h"

namespace emifuzz::mutators::c {

/// With functions named f, g, ..., variables a, b, ..., and types and labels likewise, in order of
/// appearance.
std::string with_canonical_names(const Program& program);

/// With prototypes in the place of the standard headers that small programs need only for a function or two.
/// Compilers' maintainers ask for that, and it halves the time to compile.
std::string without_common_headers(const std::string& text);

/// The lines of the text that ask the system's headers for features, such as `#define _GNU_SOURCE`. They must
/// outlive its other macros. `macros` is what -dM lists for it.
std::string feature_macros(const std::string& text, const std::string& macros);

}  // namespace emifuzz::mutators::c
