#pragma once

#include "oracles/c/options.h"
#include "targets/cc/machine.h"

/// These functions open the compiler and the machine that the options name. They throw `Unavailable`, which
/// names the Debian packages that are missing.
namespace emifuzz::oracles::c {

targets::cc::Compiler open_compiler(const ProgramOptions& options, targets::process::Sandbox& sandbox);

targets::cc::Machine open_machine(const ProgramOptions& options, const targets::cc::Compiler& compiler,
                                  const targets::process::Words& flags, targets::process::Sandbox& sandbox);

}  // namespace emifuzz::oracles::c
