#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "targets/cc/architectures.h"
#include "targets/cc/compiler.h"

namespace emifuzz::targets::cc {

/// An `Invocation` is one start of `kProgramFile`.
struct Invocation {
  Words arguments;
  std::string_view input;
  /// The working folder is relative to the sandbox, and empty for the sandbox itself.
  std::string folder;
};

/// Returns the command that makes that start, isolated. It writes the input to the sandbox.
process::Command program_command(process::Sandbox& sandbox, const Invocation& invocation);

/// A `Machine` is what a compiler builds for, by default this one.
struct Machine {
  /// This command runs the machine's programs. It is empty if they run directly.
  Words runner;
  /// The machine may differ from the reference's, in `long double` for one.
  bool is_foreign = false;
  /// This is null for a kind of machine that is not listed.
  const Architecture* architecture = nullptr;
  /// This is the version line of the runner, if that is an emulator of our own choice.
  std::string emulator;

  [[nodiscard]] bool has_other_layout() const {
    return architecture != nullptr && architecture->has_other_layout();
  }

  /// Throws `Unavailable` if there is no such runner. It runs nothing.
  static Machine of(const Compiler& compiler, const Words& flags, std::string_view runner);

  /// Returns the macros of the extensions that the compiler may use under `flags`, and that the machine is
  /// not known to have.
  [[nodiscard]] Words missing_extensions(const Compiler& compiler, const Words& flags,
                                         process::Sandbox& sandbox) const;

  /// Tells whether the machine runs what the compiler builds for one of its architecture's instruction sets.
  [[nodiscard]] bool has(const InstructionSet& set, const Compiler& compiler,
                         process::Sandbox& sandbox) const;

  /// `cpu_seconds` would be enough without a runner. If qemu itself crashes, the program ends by SIGILL, as
  /// it does on an instruction that qemu lacks.
  process::Result run(process::Sandbox& sandbox, double cpu_seconds, const Invocation& invocation = {}) const;
};

/// Tells whether the compiler knows the flags, and does not warn of them.
bool accepts(const Compiler& compiler, const Words& flags, process::Sandbox& sandbox);

/// Tells for each set of flags whether the compiler knows them, and the machine has their instructions.
std::vector<bool> are_usable(const std::vector<Words>& flag_sets, const Compiler& compiler,
                             const Machine& machine, process::Sandbox& sandbox);

/// Returns the flags that let the compiler use an extension of the instruction set, such as -mavx2.
Words instruction_flags_of(Words flags);

}  // namespace emifuzz::targets::cc
