#pragma once

#include "targets/cc/compiler.h"

namespace emifuzz::targets::cc {

/// How the machine that a compiler builds for differs from the one that the reference runs on.
struct Abi {
  bool is_foreign = false;
  /// Make the reference behave alike.
  Words reference_flags;
};

/// Asks a program built with `flags`, unless it is plain that there is no difference. Throws `Unavailable`
/// if that cannot be run, or if the reference cannot imitate the machine.
Abi probe_abi(const Compiler& compiler, const Words& flags, process::Sandbox& sandbox);

}  // namespace emifuzz::targets::cc
