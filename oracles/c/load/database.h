#pragma once

#include <vector>

#include "oracles/c/setup.h"

namespace emifuzz::oracles::c {

/// The sources of the program to which `file` belongs, that file first. A compilation database lists the
/// files of many programs, so this takes those that a linker would take from a library. Throws
/// `targets::Unavailable`.
std::vector<lang::Source> sources_from_database(const Setup& setup, const Case& database, const Case& file);

}  // namespace emifuzz::oracles::c
