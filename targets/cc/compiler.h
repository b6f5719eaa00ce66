#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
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
  /// These are files in the sandbox, and any libraries after them.
  Words inputs = {std::string(kSourceFile)};
  std::string output = std::string(kProgramFile);
  bool links = true;
  bool wants_features = false;
  double cpu_seconds = 30;
  /// Each entry has the form "NAME=value".
  Words environment;
};

enum class BuildStatus : std::uint8_t {
  built,
  rejected,
  crashed,
  out_of_time,
  /// The compiler ran out of memory, was killed or stalled, which says nothing about it.
  out_of_resources,
};

struct Build {
  BuildStatus status = BuildStatus::built;
  /// This is the first error or, for a crash, its assertion or top frames.
  std::string message;
  /// These are the lines of `kSourceFile` that errors point at.
  std::vector<int> lines;
  Place place;
  std::string log;
  std::vector<std::uint32_t> features;
  /// These features are known to come from one function of the program. The key is the end of its name.
  std::map<std::string, std::vector<std::uint32_t>> features_by_function;

  [[nodiscard]] bool ok() const { return status == BuildStatus::built; }
};

/// A `Compiler` is a C compiler's driver, with any arguments that the user gave it.
class Compiler {
 public:
  /// Relative paths are taken from the current folder. Throws `Unavailable`.
  Compiler(std::string_view command, process::Sandbox& sandbox);
  /// Saves asking the driver who it is, which for Clang costs as much as a small build.
  static Compiler known_clang(std::string path, std::string_view release);

  /// Returns the same driver, but for these options of its command.
  [[nodiscard]] Compiler without(const std::vector<Words>& options) const;
  /// Returns the same driver with more words in its command, which make it build for `triple`.
  [[nodiscard]] Compiler retargeted(std::string_view triple, const Words& flags) const;

  Build build(process::Sandbox& sandbox, const Job& job) const;
  /// Returns the output of -E, or nothing if that fails.
  std::optional<std::string> preprocess(process::Sandbox& sandbox, std::string_view text,
                                        const Words& flags) const;
  /// Runs the driver with just these arguments.
  process::Result ask(process::Sandbox& sandbox, const Words& arguments) const;

  [[nodiscard]] const Words& command() const { return command_; }
  /// Returns a triple such as "x86_64-linux-gnu", or "" if the compiler does not say.
  [[nodiscard]] const std::string& triple() const { return triple_; }
  [[nodiscard]] Family family() const { return family_; }
  /// Returns the family and the release, such as "gcc 12.2.0".
  [[nodiscard]] const std::string& version() const { return version_; }
  /// Returns the first line of `--version`, and the machine that it compiles for.
  [[nodiscard]] const std::string& banner() const { return banner_; }

 private:
  Compiler() = default;

  Words command_;
  std::string triple_;
  Family family_ = Family::other;
  std::string version_;
  std::string banner_;
};

/// Reads how a run of a compiler ended from its status and messages.
Build interpret(const process::Result& result);

/// Returns the words of a command, with the path of its program first. `role` names it if it is missing, in
/// which case this throws `Unavailable`.
Words locate(std::string_view command, std::string_view role);

/// Among a job's flags, this asks for a profile-guided build.
inline constexpr std::string_view kProfileUse = "-fprofile-use";

inline bool is_profile_guided(const Words& flags) { return std::ranges::count(flags, kProfileUse) != 0; }

/// Builds with instrumentation, has `train` run that, and builds again with the profile.
Build build_with_profile(const Compiler& compiler, process::Sandbox& sandbox, const Job& job,
                         const std::function<void()>& train);

}  // namespace emifuzz::targets::cc
