#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/emphasis.h"
#include "mutators/random.h"
#include "oracles/verdict.h"

namespace emifuzz::oracles {

struct Case {
  /// The path or label that messages use.
  std::string name;
  std::string text;
};

enum class Effort : std::uint8_t {
  /// Derives nothing: judges a reproducer as it stands.
  as_written,
  /// A few follow-ups, as pays best in a campaign. Also collects features.
  sample,
  /// Every relation that applies, many times over, for a case that somebody cares about.
  exhaustive,
};

struct CheckOptions {
  Effort effort = Effort::sample;
  /// The same text, options, steering and target give the same verdicts.
  std::uint64_t seed = 0;
  /// Counts a campaign's checks, so that a `sample` can take the next of the configurations.
  std::uint64_t turn = 0;
  /// If set, may be told of the line that is being checked.
  std::function<void(int line)> on_progress;
  /// The follow-ups of each program or query in an `exhaustive` check; unset for as many as suit the case.
  std::optional<std::size_t> variants;
  /// If set, it is asked between follow-ups, by any thread, and ends the check once it says yes. Without
  /// `variants`, a domain may go on deriving until then.
  std::function<bool()> should_stop;
  /// The cores that the check may keep busy.
  unsigned jobs = 1;
};

/// What a campaign has learned of where to look.
struct Steering {
  mutators::Emphasis emphasis;
  /// Of a few candidate cases, take the one that is farthest from the recent ones.
  bool prefers_distant = false;
  std::function<bool(std::uint32_t feature)> is_covered = [](std::uint32_t) { return false; };
};

struct TargetInfo {
  /// As on the command line: "sqlite", "cc".
  std::string name;
  /// "3.40.1", "gcc 12.2.0".
  std::string version;
  /// The library's path or the compiler's command.
  std::string location;
  /// What a maintainer needs to identify the build: a source id, or the `--version` banner.
  std::string build;
  /// The command that runs what the compiler builds, if it needs one.
  std::string runner;
  /// These values open the same target again. Each has the `Option::stored_as` of its option as its key.
  std::map<std::string, std::string> recorded;
};

struct ShrinkOptions {
  unsigned jobs = 1;
  /// Asked between candidates. Once it says yes, the best so far is returned.
  std::function<bool()> should_stop = [] { return false; };
  /// Told of each smaller failure.
  std::function<void(const Failure&)> on_progress = [](const Failure&) {};
};

/// Why a reduced failure happens. Two failures of one kind with equal `blame` and `shape` are one group.
struct Diagnosis {
  /// That without which the bug goes away ("-ftree-vrp", "partial index"); empty if nothing was found.
  std::string blame;
  /// The traits of the case and of its transformations that tell bugs apart, sorted. For a crash, its
  /// assertion or top frames.
  std::vector<std::string> shape;
  /// One line for lists and for the title of a report.
  std::string title;
  /// The families of cases that it comes from, as `mutators::Emphasis` names them.
  std::vector<std::string> origins;
};

/// A function of the target that runs when the relation is violated, and seldom when it holds.
struct Suspect {
  std::string function;
  /// From 0 to 1.
  double score = 0;
};

class Configurations;

struct Variant {
  /// The relation or transformations that made it.
  std::string label;
  std::string text;
};

struct Variants {
  /// As `Report::refusal`.
  std::optional<std::string> refusal;
  std::vector<Variant> variants;
};

/// Makes the cases of a campaign.
struct CaseGenerator {
  virtual ~CaseGenerator() = default;

  virtual void steer(const Steering& /*steering*/) {}
  virtual std::string generate(mutators::Random& random) = 0;
  /// Returns a new case that resembles `text`, or a fresh one if `text` is no case at all.
  virtual std::string mutate(std::string_view /*text*/, mutators::Random& random) { return generate(random); }
  /// Returns a new case that resembles `text` and has parts of `other` in it.
  virtual std::string cross(std::string_view text, std::string_view /*other*/, mutators::Random& random) {
    return mutate(text, random);
  }
  /// Returns the case that a campaign checks when it comes back to a user's seed.
  virtual std::string revisit(std::string_view seed, mutators::Random& random) {
    return mutate(seed, random);
  }
};

/// Gives the verdicts on a case, for fuzzing, replay, reduction and CI alike.
struct CaseChecker {
  virtual ~CaseChecker() = default;

  /// Makes a user's file a case that stands alone, with whatever it takes from other files and from the
  /// command line. Throws `targets::Unavailable` if that cannot be had.
  virtual Case load(const Case& file) { return file; }
  virtual Report check(const Case& source, const CheckOptions& options) = 0;
  /// Returns up to `count` distinct follow-ups of a case, for people to read.
  virtual Variants variants(const Case& source, std::size_t count, std::uint64_t seed) = 0;

  /// Returns the name of the `targets::coverage::Method` that gives a report its features.
  virtual std::string coverage() { return "portable"; }
  /// Returns the file whose basic blocks the features are, if they come from breakpoints.
  virtual std::string watched_file() { return ""; }
  /// Returns null unless `DomainOptions::strength` asks for configurations.
  [[nodiscard]] virtual const Configurations* configurations() const { return nullptr; }
};

struct FailureReducer {
  virtual ~FailureReducer() = default;

  /// Returns the smallest failure of the same kind that it can reach, which may be `failure` itself.
  virtual Failure shrink(const Failure& failure, const ShrinkOptions& options) = 0;
};

struct FailureDiagnoser {
  virtual ~FailureDiagnoser() = default;

  virtual Diagnosis diagnose(const Failure& failure) = 0;
  /// Returns the most suspicious function first, and none if the target has no symbols or cannot be watched.
  /// `first` is the same failure before it was reduced.
  virtual std::vector<Suspect> suspects(const Failure& /*reduced*/, const Failure& /*first*/) { return {}; }
};

/// A domain is one language, bound to one open target, and is all that the program knows of SQL or C. The
/// roles share the target, which closes when the last of them is gone.
struct Domain {
  TargetInfo target;
  std::shared_ptr<CaseGenerator> generator;
  std::shared_ptr<CaseChecker> checker;
  std::shared_ptr<FailureReducer> reducer;
  std::shared_ptr<FailureDiagnoser> diagnoser;
  /// The names of the selected relations of `DomainOptions::spec`.
  std::vector<std::string> own_relations;
};

}  // namespace emifuzz::oracles
