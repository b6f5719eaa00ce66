#pragma once

#include <string>
#include <vector>

#include "oracles/c/setup.h"

/// These functions read the files of a user's program. They throw `targets::Unavailable` with its name.
namespace emifuzz::oracles::c {

std::string read_bytes(const std::string& path);

/// Returns a translation unit that stands alone, from a file and the command line that compiles it. With
/// `is_named`, its lines carry its path, as they must where a program has several files.
lang::Source load_source(const Setup& setup, const Case& file, const Words& flags, bool is_named);

/// Returns the sources of the program to which `file` belongs, that file first. A compilation database lists
/// the files of many programs, so this takes those that a linker would take from a library. Throws
/// `targets::Unavailable`.
std::vector<lang::Source> sources_from_database(const Setup& setup, const Case& database, const Case& file);

}  // namespace emifuzz::oracles::c
