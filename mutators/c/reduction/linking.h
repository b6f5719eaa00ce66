#pragma once

#include <span>
#include <string>
#include <vector>

#include "mutators/c/program.h"

/// Reductions that look at all the files of a program at once.
namespace emifuzz::mutators::c {

/// The names of the external functions and variables that a file defines, sorted.
std::vector<std::string> external_definitions(const Program& program);
/// Those that it uses, and leaves to another file. The system's libraries have the rest.
std::vector<std::string> external_references(const Program& program);

/// The external names that `main` needs, directly or through any of the files. It is among them.
std::vector<std::string> needed_externals(std::span<const Program* const> files);

/// One file with the code of all, whose macros must have been expanded. What they share from a header is
/// there once, and private names that clash are changed. The result is a guess: it may not even compile.
std::string join(std::span<const Program* const> files);

}  // namespace emifuzz::mutators::c
