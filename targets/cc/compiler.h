#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "targets/cc/flags.h"
#include "targets/cc/messages.h"
#include "targets/process/sandbox.h"

namespace emifuzz::targets::cc {

/// Every program is compiled under this name, so `__FILE__` is the same in each build.
inline constexpr std::string_view kSourceFile = "case.c";
inline constexpr std::string_view kProgramFile = "program";

enum class Family : std::uint8_t { gcc, clang, other };

struct Job {
  Words flags;
  /// Files in the sandbox, and any libraries after them.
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
  /// Of the first error.
  Place place;
  std::string log;
  std::vector<std::uint32_t> features;
  /// Those that are known to come from one function of the program, by the end of its name.
  std::map<std::string, std::vector<std::uint32_t>> features_by_function;

  [[nodiscard]] bool ok() const { return status == BuildStatus::built; }
};

/// A C compiler's driver, with any arguments that the user gave it.
class Compiler {
 public:
  /// Relative paths are taken from the current folder. Throws `Unavailable`.
  Compiler(std::string_view command, process::Sandbox& sandbox);
  /// Saves asking the driver who it is, which for Clang costs as much as a small build.
  static Compiler known_clang(std::string path, std::string_view release);

  Build build(process::Sandbox& sandbox, const Job& job) const;
  /// The output of -E; nothing if that fails.
  std::optional<std::string> preprocess(process::Sandbox& sandbox, std::string_view text,
                                        const Words& flags) const;
  /// Runs the driver with just these arguments.
  process::Result ask(process::Sandbox& sandbox, const Words& arguments) const;

  [[nodiscard]] const Words& command() const { return command_; }
  /// "x86_64-linux-gnu"; empty if it does not say.
  [[nodiscard]] const std::string& triple() const { return triple_; }
  [[nodiscard]] Family family() const { return family_; }
  /// "gcc 12.2.0".
  [[nodiscard]] const std::string& version() const { return version_; }
  /// The first line of `--version`, and the machine that it compiles for.
  [[nodiscard]] const std::string& banner() const { return banner_; }

 private:
  Compiler() = default;

  Words command_;
  std::string triple_;
  Family family_ = Family::other;
  std::string version_;
  std::string banner_;
};

/// How a run of a compiler ended, read from its status and messages.
Build interpret(const process::Result& result);

/// The words of a command, with the path of its program first. `role` names it if it is missing, in which
/// case this throws `Unavailable`.
Words locate(std::string_view command, std::string_view role);

}  // namespace emifuzz::targets::cc
