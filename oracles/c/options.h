#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mutators/c/project.h"
#include "oracles/options.h"
#include "targets/cc/architectures.h"

namespace emifuzz::oracles::c {

/// `ProgramOptions` holds what the command line says of the compiler and of a user's C files.
struct ProgramOptions {
  /// Throws `Unavailable` if the options contradict each other.
  explicit ProgramOptions(const DomainOptions& options);

  /// The command includes the -I, -D and -std of the command line, and is empty for a plain `cc`.
  std::string compiler;
  std::string runner;
  /// This is null unless `--arch` names one.
  const targets::cc::Architecture* architecture;
  /// These runs are for the programs that state none of their own.
  std::vector<mutators::c::Run> runs;
  /// These are the paths of more sources, objects and libraries of the same program.
  std::vector<std::string> with;
  /// This is a compile_commands.json.
  std::optional<Case> project;
  /// The program reads these files and folders.
  std::vector<std::string> data;
  std::vector<std::string> link_flags;
  /// These kinds of sanitizer report do not count against a program.
  std::vector<std::string> waivers;
  /// Nothing is linked or run, so only the compiler's crashes and hangs are found.
  bool is_compile_only = false;
  /// A campaign generates only these families of functions, if there are any.
  std::vector<std::string> families;
};

/// A finding's target has these keys if it is for another machine. The emulator is the command that ran its
/// programs; a replay finds its own.
inline constexpr const char* kArchKey = "arch";
inline constexpr const char* kEmulatorKey = "emulator";
inline constexpr const char* kEmulatorBuildKey = "emulator_build";

std::vector<const Option*> declared_options();

}  // namespace emifuzz::oracles::c
