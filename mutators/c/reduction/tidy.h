#pragma once

#include <string>

#include "mutators/c/program.h"

namespace emifuzz::mutators::c {

/// Renames functions to f, g, ..., variables to a, b, ..., and types and labels likewise, in order.
std::string with_canonical_names(const Program& program);

/// Replaces <stdio.h> and <stdlib.h> by prototypes, as maintainers ask. That halves the time to compile.
std::string without_common_headers(const std::string& text);

/// Returns the lines of the text that ask the system's headers for features, such as `#define _GNU_SOURCE`.
/// They must outlive its other macros. `macros` is what -dM lists for it.
std::string feature_macros(const std::string& text, const std::string& macros);

}  // namespace emifuzz::mutators::c
