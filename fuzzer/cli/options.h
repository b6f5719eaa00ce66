#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace emifuzz::fuzzer::cli {

inline constexpr std::uint64_t kMaxVariants = 100'000;

/// The command line as it was typed. Each command reads those fields that it has options for.
struct Options {
  bool json = false;
  std::optional<std::string> config;
  /// The name of a system.
  std::string target;
  /// Files, folders and ids.
  std::vector<std::string> inputs;
  std::string out = "emifuzz-out";
  /// Where a command writes what it makes.
  std::string to;

  /// Only `bisect` takes more than one.
  std::vector<std::string> libraries;
  /// The option that gave those.
  std::string library_option;
  std::vector<std::string> compilers;
  std::optional<std::string> dsn;
  std::optional<std::string> runner;
  std::vector<std::string> flags;
  /// -I, -D and -std, as a compiler takes them.
  std::vector<std::string> language_flags;
  /// The nth of each make the nth input of a C program.
  std::vector<std::string> arguments;
  std::vector<std::string> standard_inputs;
  /// The rest of a C program, and what is asked of it.
  std::vector<std::string> with;
  std::optional<std::string> project;
  std::vector<std::string> data;
  std::vector<std::string> link_flags;
  std::vector<std::string> waivers;
  bool compile_only = false;
  std::optional<std::size_t> variants;
  std::vector<std::string> relations;
  std::optional<unsigned> depth;
  std::optional<unsigned> strength;
  std::optional<std::string> model;
  std::optional<std::string> database;
  std::optional<std::string> spec;
  std::optional<std::string> search;
  bool no_breakpoints = false;

  std::optional<std::string> time;
  std::optional<std::string> cpu_time;
  std::optional<std::uint64_t> runs;
  std::optional<unsigned> jobs;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> shard;
  std::vector<std::string> corpus;
  bool only_seeds = false;
  std::vector<std::string> known;
  std::vector<std::string> regressions;
  std::optional<std::string> baseline;

  std::size_t count = 5;
  bool all = false;
  bool git_bisect = false;
  /// Parts of the names of functions.
  std::vector<std::string> matches;
  std::string state;
  std::string note;
  std::string format = "markdown";
};

/// "90s", "10m", "8h", "14d" or "1h30m", in seconds. A bare number is seconds. Throws `corpus::BadInput`.
double parse_duration(std::string_view text);

}  // namespace emifuzz::fuzzer::cli
