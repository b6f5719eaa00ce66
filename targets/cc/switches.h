#pragma once

#include <string>
#include <vector>

#include "targets/cc/compiler.h"

/// The optimisations of a compiler that can be switched off. `kSourceFile` must be in the sandbox.
namespace emifuzz::targets::cc {

struct Switch {
  /// "-ftree-vrp", "tree-bswap".
  std::string name;
  /// The flag that turns it off.
  std::string off;
};

/// GCC's flags that `flags` turn on. Those that mostly clear the way for others, such as inlining, come last.
std::vector<Switch> gcc_flags(const Compiler& gcc, process::Sandbox& sandbox, const Words& flags);

/// GCC's passes that run under `flags` and that it can do without, the last to run first.
std::vector<Switch> gcc_passes(const Compiler& gcc, process::Sandbox& sandbox, const Words& flags);

/// Makes LLVM skip every optional pass after the first `count`.
Words llvm_pass_limit(int count);

/// The passes that ran, from the log of a build under `llvm_pass_limit`.
std::vector<std::string> llvm_passes_in(std::string_view log);

}  // namespace emifuzz::targets::cc
