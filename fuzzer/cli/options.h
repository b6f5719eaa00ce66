#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace emifuzz::fuzzer::cli {

inline constexpr std::uint64_t kMaxVariants = 100'000;
/// `mark` takes this word in the place of a state.
inline constexpr std::string_view kDuplicate = "duplicate";

/// Holds the command line as it was typed. Each command reads those fields that it has options for.
struct Options {
  bool json = false;
  std::optional<std::string> config;
  /// The target is the name of a system.
  std::string target;
  /// The inputs are files, folders and ids.
  std::vector<std::string> inputs;
  std::string out = "emifuzz-out";
  /// A command writes what it makes to this path.
  std::string to;

  /// Holds the values of the options that systems declare, by name. A flag has one empty value.
  std::map<std::string_view, std::vector<std::string>> declared;
  std::optional<std::size_t> variants;
  std::optional<double> min_checked;
  std::vector<std::string> relations;
  std::optional<unsigned> depth;
  std::optional<unsigned> strength;
  std::optional<std::string> model;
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
  bool carry_over = false;
  bool across_builds = false;

  std::size_t count = 5;
  bool all = false;
  bool git_bisect = false;
  bool trust = false;
  /// `coverage` lists the functions that have one of these in their names.
  std::vector<std::string> matches;
  std::string state;
  std::string note;
  /// `mark` makes a group a duplicate of this one.
  std::optional<std::string> duplicate_of;
  std::string format = "markdown";
};

/// Reads "90s", "10m", "8h", "14d", "1h30m" or a bare number as seconds. Throws `corpus::BadInput`.
double parse_duration(std::string_view text);

}  // namespace emifuzz::fuzzer::cli
