#pragma once

#include <string>
#include <string_view>

#include "oracles/c/setup.h"

namespace emifuzz::oracles::c {

inline constexpr std::string_view kIsCpp = "is C++; emifuzz tests compilers on C only";

/// Makes a case of a user's file with its headers, the other files of its program, its data and its runs.
Case load(const Setup& setup, const Case& file);

/// Reads a project that anybody may have written. Throws `lang::InputError` for a flag that is forbidden.
Project read_project(const std::string& text);

/// Adds what goes for every case of a command: the waivers, and whether anything is run.
void apply_options(const ProgramOptions& options, Project& project);

// These read the files of a user's program. They throw `Unavailable` with the file's name.

std::string read_bytes(const std::string& path);

/// Returns a translation unit that stands alone, from a file and the command line that compiles it. With
/// `is_named`, its lines carry its path, as they must where a program has several files.
lang::Source load_source(const Setup& setup, const Case& file, const Words& flags, bool is_named);

/// Returns the sources of the program to which `file` belongs, that file first. A compilation database lists
/// the files of many programs, so this takes those that a linker would take from a library.
std::vector<lang::Source> sources_from_database(const Setup& setup, const Case& database, const Case& file);

}  // namespace emifuzz::oracles::c
