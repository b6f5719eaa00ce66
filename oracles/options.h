#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "oracles/domain.h"

namespace emifuzz::oracles {

/// A system declares each of its command-line options so. The program learns of them in no other way.
struct Option {
  /// The role decides which commands take the option, and whether the replay of a finding keeps it.
  enum class Role : std::uint8_t {
    /// The option names the release under test. Its value goes to `DomainOptions::release`.
    release,
    /// The option names a running server instead. Its value may hold a password, so it is never stored.
    server,
    /// The option names another release, with whose results those of the release under test are compared.
    baseline,
    /// The option says how to run what the target builds.
    runner,
    /// Each value is a set of flags for the target, and goes to `DomainOptions::flag_sets`.
    flags,
    /// The option says how the target reads every case.
    language,
    /// The option adds to a user's case. A finding holds what was added.
    input,
    /// The option changes what counts as a failure.
    mode,
    /// The option names data on which all cases work.
    data,
    /// The option says what a campaign generates.
    generation,
  };
  enum class Takes : std::uint8_t { nothing, one, many, comma_list };
  enum class Reads : std::uint8_t { nothing, bytes, text };

  std::string_view name;
  std::string_view value_name;
  Role role;
  Takes takes = Takes::one;
  std::string_view help;
  std::string_view short_name;
  /// A finding's target records the value under this key, unless the key is empty.
  std::string_view stored_as;
  /// Makes a typed value independent of the current folder. It may throw `std::invalid_argument`.
  std::string (*normalise)(const std::string& value) = nullptr;
  /// The program reads such a file once, since it may be a pipe and every worker needs it.
  Reads reads = Reads::nothing;
  /// Other systems refuse an option that they do not declare, unless this is set.
  bool is_ignored_elsewhere = false;
  /// A campaign takes the option only together with `--corpus`.
  bool needs_seeds = false;
};

/// An argument is one value of a declared option.
struct Argument {
  const Option* option;
  std::string value;
  /// The contents are those of the named file, if the option reads one.
  std::string contents;

  bool operator==(const Argument&) const = default;
};

/// A system opens a domain from these options alone.
struct DomainOptions {
  /// The release is a library, a folder of programs or a compiler's command. The default is the machine's.
  std::optional<std::string> release;
  /// The arguments are the values of the system's other options.
  std::vector<Argument> arguments;
  /// A campaign checks the relations of this TOML file instead of those built in.
  std::optional<Case> spec;
  /// If this is empty, the system chooses the flags.
  std::vector<std::vector<std::string>> flag_sets;
  /// These are names from `System::relations`. An empty list selects all that are not opt-in.
  std::vector<std::string> relations;
  /// A follow-up may become the next source this many times over.
  unsigned depth = 2;
  /// An engine in this very process is faster, but its crash or hang is then ours instead of a verdict.
  bool in_process = false;
  /// The features of a `sample` check are the target's basic blocks where that can be done, instead of the
  /// portable ones. An engine needs `in_process` for it, and only one such domain can be open.
  bool watches_blocks = false;
  /// Checks run under the rows of a covering array of this strength, unless it is 0.
  unsigned strength = 0;
  /// The first of these TOML files that is for this target gives the parameters of that array.
  std::vector<Case> models;

  [[nodiscard]] std::vector<Argument> all(const Option& option) const;
  [[nodiscard]] std::vector<std::string> values(const Option& option) const;
  /// Returns an empty string if the option was not given.
  [[nodiscard]] std::string value(const Option& option) const;
  [[nodiscard]] bool has(Option::Role role) const;
  void drop(Option::Role role);
  [[nodiscard]] bool names_same_target(const DomainOptions& other) const {
    return release == other.release && arguments == other.arguments && flag_sets == other.flag_sets;
  }
  /// Returns the same target without the choice of relations, configurations and data.
  [[nodiscard]] DomainOptions for_one_case() const;
};

std::string absolute_path(const std::string& path);
/// A bare name is left to the loader's search, unless the current folder has such a file.
std::string library_path(const std::string& library);

}  // namespace emifuzz::oracles
