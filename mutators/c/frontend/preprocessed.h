#pragma once

#include <string>

/// These functions work on the output of a compiler's -E, as in a .i file.
namespace emifuzz::mutators::c {

/// Makes such a text one that both GCC and Clang take, whichever wrote it, and whose statements have no line
/// marker in their midst. Every token keeps its file and its line. Any other text stays as it is.
std::string from_preprocessed(const std::string& text);

std::string without_line_markers(const std::string& text);

}  // namespace emifuzz::mutators::c
