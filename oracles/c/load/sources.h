#pragma once

#include <string>

#include "oracles/c/setup.h"

/// Reads the files of a user's program. Everything here throws `targets::Unavailable`, with the file's name.
namespace emifuzz::oracles::c {

std::string read_bytes(const std::string& path);

/// By its name.
bool is_cpp_name(const std::string& path);

/// A translation unit that stands alone, from a file and the command line that compiles it. With `is_named`,
/// its lines carry its path, as they must where a program has several files.
lang::Source load_source(const Setup& setup, const Case& file, const Words& flags, bool is_named);

}  // namespace emifuzz::oracles::c
