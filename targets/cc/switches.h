#pragma once

#include <string>
#include <vector>

#include "targets/cc/compiler.h"

/// A `Switch` is an optimisation, such as "-ftree-vrp" or "tree-bswap", with the flag that turns it off. To
/// list them, `kSourceFile` must be in the sandbox.
namespace emifuzz::targets::cc {

struct Switch {
  std::string name;
  std::string off;
};

/// Returns GCC's flags that `flags` turn on. Those that only enable others, such as inlining, come last.
std::vector<Switch> gcc_flags(const Compiler& gcc, process::Sandbox& sandbox, const Words& flags);

/// Returns GCC's passes that run under `flags` and that it can do without, the last to run first.
std::vector<Switch> gcc_passes(const Compiler& gcc, process::Sandbox& sandbox, const Words& flags);

/// Makes LLVM skip every optional pass after the first `count`.
Words llvm_pass_limit(int count);

/// Returns the passes that ran, from the log of a build under `llvm_pass_limit`.
std::vector<std::string> llvm_passes_in(std::string_view log);

}  // namespace emifuzz::targets::cc
