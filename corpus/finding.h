#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace emifuzz::corpus {

struct Target {
  std::string name;
  std::string version;
  std::string location;
  std::string build;
  /// The values of the options that open it again, by their stored keys. Format 1 always has these three.
  std::map<std::string, std::string> options = {{"compiler", ""}, {"library", ""}, {"runner", ""}};

  /// Compares two releases, wherever they are installed.
  [[nodiscard]] bool is_same_release(const Target& other) const {
    return name == other.name && version == other.version && build == other.build;
  }
  bool operator==(const Target&) const = default;
};

/// A failure as its domain described it. Nothing here is interpreted.
struct Evidence {
  std::string kind;
  std::string relation;
  std::vector<std::string> flags;
  std::string source;
  std::vector<std::string> steps;
  std::string repro;
  std::string twin;
  std::string expected;
  std::string actual;
  std::string signature;

  bool operator==(const Evidence&) const = default;
};

enum class Stage : std::uint8_t {
  /// The finding is as it was seen, or partly reduced. It may well be the same bug as another.
  pending,
  /// The finding is confirmed, reduced and grouped.
  reduced,
  /// The finding did not fail every time that it was tried again.
  flaky,
};
inline constexpr std::array<std::string_view, 3> kStageNames = {"pending", "reduced", "flaky"};

/// What a person has said of a bug.
enum class State : std::uint8_t { fresh, known, reported, fixed, invalid };
inline constexpr std::array<std::string_view, 5> kStateNames = {"new", "known", "reported", "fixed",
                                                                "invalid"};

inline std::string_view name_of(Stage stage) { return kStageNames.at(static_cast<std::size_t>(stage)); }
inline std::string_view name_of(State state) { return kStateNames.at(static_cast<std::size_t>(state)); }

struct Mark {
  State state = State::fresh;
  std::string note;

  bool operator==(const Mark&) const = default;
};

struct Confirmation {
  unsigned reproduced = 0;
  unsigned tries = 0;

  bool operator==(const Confirmation&) const = default;
};

struct Reduction {
  /// The time spent on confirming, shrinking and diagnosing, over all attempts.
  double cpu_seconds = 0;
  unsigned attempts = 0;
  /// The size of the reproducer as first seen.
  std::size_t original_bytes = 0;
  /// The reducer ran to its end.
  bool complete = false;

  bool operator==(const Reduction&) const = default;
};

struct Suspect {
  std::string function;
  double score = 0;

  bool operator==(const Suspect&) const = default;
};

struct WeightedBlock {
  std::uint32_t address = 0;
  std::uint8_t weight = 0;

  bool operator==(const WeightedBlock&) const = default;
};

/// The evidence by which findings are grouped, as its domain gave it. All is empty if there is none.
struct Clues {
  std::string symptom;
  std::vector<std::string> cures;
  std::vector<std::string> stack;
  std::string binary;
  std::vector<WeightedBlock> blocks;

  bool operator==(const Clues&) const = default;
};

/// What an experiment has shown, for the report. Only the finding's domain reads it.
struct Fact {
  std::string topic;
  std::string text;
  std::string code;

  bool operator==(const Fact&) const = default;
};

/// What became of a reproducer on another release than the one on which it was found.
struct ReleaseResult {
  std::string version;
  std::string build;
  bool fails = false;
  /// A release that passes may say what came back.
  std::string answer;

  bool operator==(const ReleaseResult&) const = default;
};

/// A build, and a time in UTC. The time is empty if there is no sighting.
struct Sighting {
  std::string version;
  std::string build;
  std::string at;

  bool operator==(const Sighting&) const = default;
};

struct Finding {
  std::string id;
  Stage stage = Stage::pending;
  /// The extension of the case files, with the dot.
  std::string extension;
  Target target;
  /// The evidence is that of the smallest form so far.
  Evidence evidence;
  std::string first_case;
  /// The campaign's CPU time, and the time in UTC, when it was first seen.
  double cpu_seconds = 0;
  std::string found_at;
  Confirmation confirmation;
  Reduction reduction;
  /// These four are empty until it is reduced.
  std::string group;
  std::string blame;
  std::vector<std::string> shape;
  std::string title;
  std::optional<Mark> mark;
  /// The relation that first failed. A reducer may go over to one that shows the bug more simply.
  std::string caught_by;
  /// For a compiler, this says whether a "source" or only a "variant" of it first failed.
  std::string found_by;
  /// A campaign on a compiler records the kind of case that first failed, such as "fresh-variant".
  std::string case_kind;
  /// The families of cases that it comes from.
  std::vector<std::string> origins;
  /// The target's functions that are most likely at fault for the finding's group, if they could be ranked.
  std::vector<Suspect> suspects;
  /// This user's emifuzz found it, and nobody has changed what it runs. On disk its seal shows that.
  bool is_own = false;
  /// The bucket is a hash of the target's name, the kind, the blame and the shape.
  std::string bucket;
  /// The finding was listed under these ids before.
  std::vector<std::string> former_groups;
  /// A person has put it into its group, so it stays there.
  bool is_pinned = false;
  Clues clues;
  std::vector<Fact> facts;
  std::vector<ReleaseResult> releases;
  /// This is the last build to which its folder was carried over, and on which it failed.
  Sighting last_seen;

  /// The group of a finding without a stored bucket is its bucket.
  [[nodiscard]] const std::string& own_bucket() const { return bucket.empty() ? group : bucket; }
  [[nodiscard]] const std::string& first_relation() const {
    return caught_by.empty() ? evidence.relation : caught_by;
  }
  bool operator==(const Finding&) const = default;
};

}  // namespace emifuzz::corpus
