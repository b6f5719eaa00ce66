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

}  // namespace emifuzz::oracles::c
