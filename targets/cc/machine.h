#pragma once

#include <string>
#include <string_view>

#include "targets/cc/compiler.h"

namespace emifuzz::targets::cc {

/// One start of `kProgramFile`.
struct Invocation {
  Words arguments;
  std::string_view input;
  /// The working folder, relative to the sandbox; empty for the sandbox itself.
  std::string folder;
};

/// The command that makes that start in the jail. It writes the input to the sandbox.
process::Command program_command(process::Sandbox& sandbox, const Invocation& invocation);

/// The machine that a compiler builds for. The default is this one.
struct Machine {
  /// "x86_64-linux-gnu"; empty if the compiler does not say.
  std::string triple;
  /// The command that runs its programs; empty if they run directly.
  Words runner;
  /// It may differ from the machine of the reference, in `long double` for one.
  bool is_foreign = false;

  /// Runs nothing. Throws `Unavailable` if there is no such runner.
  static Machine of(const Compiler& compiler, const Words& flags, std::string_view runner);

  /// Throws `Unavailable` unless the compiler's programs run, and have the widths and the byte order that the
  /// reference has.
  void require_usable(const Compiler& compiler, const Words& flags, process::Sandbox& sandbox) const;

  /// `cpu_seconds` would be enough without a runner.
  process::Result run(process::Sandbox& sandbox, double cpu_seconds, const Invocation& invocation = {}) const;
};

}  // namespace emifuzz::targets::cc
