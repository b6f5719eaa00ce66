#pragma once

#include <string>

#include "targets/cc/architectures.h"
#include "targets/cc/compiler.h"

/// These functions find what it takes to build for another machine and to run its programs, where Debian
/// installs it. Programs are linked statically, so that the emulator needs no libraries.
namespace emifuzz::targets::cc {

struct Emulator {
  Words command;
  /// This is the first line of `--version`.
  std::string banner;
};

/// Throws `Unavailable` if it is not in PATH.
Emulator find_emulator(const Architecture& architecture, process::Sandbox& sandbox);

/// Returns the Debian packages that are missing for the emulator.
Words missing_emulator(const Architecture& architecture);
/// Returns the Debian packages that are missing for Clang to link a program.
Words missing_libraries(const Architecture& architecture);

/// Returns the flags that any compiler gets for that machine.
Words flags_for(const Architecture& architecture);

Compiler clang_for(const Architecture& architecture, const Compiler& clang);

/// Returns the same Clang for that machine, or the same release of GCC. A cross GCC is found in PATH by its
/// triple, unless `compiler` is one. Throws `Unavailable`.
Compiler compiler_for(const Architecture& architecture, const Compiler& compiler, process::Sandbox& sandbox);

}  // namespace emifuzz::targets::cc
