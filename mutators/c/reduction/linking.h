#pragma once

#include <span>
#include <string>
#include <vector>

#include "mutators/c/program.h"

/// These reductions look at all the files of a program at once.
namespace emifuzz::mutators::c {

/// Returns the names of the external functions and variables that a file defines, sorted.
std::vector<std::string> external_definitions(const Program& program);
/// Returns the names that a file uses and that neither it nor the system's libraries define.
std::vector<std::string> external_references(const Program& program);

/// Returns the external names that `main` needs, directly or through any of the files. It is among them.
std::vector<std::string> needed_externals(std::span<const Program* const> files);

/// Returns one file with the code of all, whose macros must have been expanded. What they share from a header
/// is there once, and private names that clash are changed. The result is a guess: it may not even compile.
std::string join(std::span<const Program* const> files);

}  // namespace emifuzz::mutators::c
