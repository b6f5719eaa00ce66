#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "targets/process/sandbox.h"
#include "targets/process/words.h"

namespace emifuzz::targets::cc {

using process::Words;

/// Every program is compiled under this name, so `__FILE__` is the same in each build.
inline constexpr std::string_view kSourceFile = "case.c";
inline constexpr std::string_view kProgramFile = "program";

enum class Family : std::uint8_t { gcc, clang, other };

struct Job {
  Words flags;
  /// Files in the sandbox.
  Words inputs = {std::string(kSourceFile)};
  std::string output = std::string(kProgramFile);
  bool links = true;
  bool wants_features = false;
  double cpu_seconds = 30;
  /// "NAME=value".
  Words environment;
};

enum class BuildStatus : std::uint8_t {
  built,
  rejected,
  crashed,
  out_of_time,
  /// Out of memory, killed or stalled: nothing follows about the compiler.
  gave_out,
};

struct Build {
  BuildStatus status = BuildStatus::built;
  /// The first error or, for a crash, its assertion or top frames.
  std::string message;
  /// The lines of `kSourceFile` that errors point at.
  std::vector<int> lines;
  std::string log;
  std::vector<std::uint32_t> features;
  /// Those that are known to come from one function of the program, by the end of its name.
  std::map<std::string, std::vector<std::uint32_t>> features_by_function;

  [[nodiscard]] bool ok() const { return status == BuildStatus::built; }
};

/// A C compiler's driver, with any arguments that the user gave it.
class Compiler {
 public:
  /// `runner`, if any, is the command that runs what it builds. Relative paths are taken from the current
  /// folder. Throws `Unavailable`.
  Compiler(std::string_view command, process::Sandbox& sandbox, std::string_view runner = "");

  Build build(process::Sandbox& sandbox, const Job& job) const;
  /// Runs `kProgramFile`. `cpu_seconds` would be enough without a runner.
  process::Result run(process::Sandbox& sandbox, double cpu_seconds, const Words& arguments = {},
                      std::string_view input = "") const;
  /// Runs the driver with just these arguments.
  process::Result ask(process::Sandbox& sandbox, const Words& arguments) const;

  [[nodiscard]] const Words& command() const { return command_; }
  [[nodiscard]] const Words& runner() const { return runner_; }
  /// "x86_64-linux-gnu"; empty if it does not say.
  [[nodiscard]] const std::string& machine() const { return machine_; }
  [[nodiscard]] Family family() const { return family_; }
  /// "gcc 12.2.0".
  [[nodiscard]] const std::string& version() const { return version_; }
  /// The first line of `--version`, and the machine that it compiles for.
  [[nodiscard]] const std::string& banner() const { return banner_; }

 private:
  Words command_;
  Words runner_;
  std::string machine_;
  Family family_ = Family::other;
  std::string version_;
  std::string banner_;
};

/// How a run of a compiler ended, read from its status and messages.
Build interpret(const process::Result& result);

/// The command that runs `kProgramFile` in the jail. `input` is written to the sandbox.
process::Command program_command(process::Sandbox& sandbox, const Words& arguments, std::string_view input);

/// With the relative paths in -I and the like made absolute, as commands run in a sandbox.
Words anchored(Words arguments);

}  // namespace emifuzz::targets::cc
