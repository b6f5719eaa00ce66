#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mutators/emphasis.h"
#include "mutators/random.h"
#include "oracles/diagnosis.h"
#include "oracles/verdict.h"

namespace emifuzz::oracles {

struct Case {
  /// Messages call the case by this path or label.
  std::string name;
  std::string text;
};

enum class Effort : std::uint8_t {
  /// The check derives nothing, and judges a reproducer as it stands.
  as_written,
  /// The check derives a few follow-ups, as pays best in a campaign, and collects features.
  sample,
  /// The check tries every relation that applies many times over, as a user's own case deserves.
  exhaustive,
};

struct CheckOptions {
  Effort effort = Effort::sample;
  /// The same text, options, steering and target give the same verdicts.
  std::uint64_t seed = 0;
  /// The turn counts a campaign's checks, so that a `sample` can take the next configuration.
  std::uint64_t turn = 0;
  /// A check may tell this function which line it has reached.
  std::function<void(int line)> on_progress;
  /// An `exhaustive` check derives this many follow-ups of each program or query. The default suits the case.
  std::optional<std::size_t> variants;
  /// Any thread may call this between follow-ups, and the check ends once it returns true.
  std::function<bool()> should_stop;
  /// The check may keep this many cores busy.
  unsigned jobs = 1;
  /// A campaign says that the case is one of its seeds.
  bool is_seed = false;
};

/// A campaign steers the generator by what it has learned.
struct Steering {
  mutators::Emphasis emphasis;
  /// The generator draws a few candidates, and takes the one that is farthest from the recent cases.
  bool prefers_distant = false;
  std::function<bool(std::uint32_t feature)> is_covered = [](std::uint32_t) { return false; };
  /// Counts one more case with these distinct traits, and returns how rare they were until then.
  std::function<double(std::span<const std::uint32_t> traits)> rarity_of = [](auto) { return 0.0; };
};

struct TargetInfo {
  /// The name is the one on the command line, such as "sqlite" or "cc".
  std::string name;
  /// A version reads like "3.40.1" or "gcc 12.2.0".
  std::string version;
  /// The location is the library's path or the compiler's command.
  std::string location;
  /// A maintainer identifies the build by this source id or `--version` banner.
  std::string build;
  /// These values open the same target again. Each has the `Option::stored_as` of its option as its key.
  std::map<std::string, std::string> recorded;

  [[nodiscard]] std::string option(const std::string& key) const {
    return recorded.contains(key) ? recorded.at(key) : "";
  }
};

struct ShrinkOptions {
  unsigned jobs = 1;
  /// The reducer calls this between candidates, and returns the best so far once it is true.
  std::function<bool()> should_stop = [] { return false; };
  /// The reducer passes each smaller failure to this function.
  std::function<void(const Failure&)> on_progress = [](const Failure&) {};
};

/// A suspect is a function of the target that runs when the relation is violated, and seldom when it holds.
struct Suspect {
  std::string function;
  /// The score lies between 0 and 1.
  double score = 0;
};

class Configurations;

struct Variant {
  /// The label names the relation or the transformations that made the variant.
  std::string label;
  std::string text;
};

struct Variants {
  /// The refusal means the same as `Report::refusal`.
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
  /// Offers the user's files, which outlive the generator, and returns whether it can make cases of their
  /// parts. If it can and they are the only source, no case has anything else in it.
  virtual bool learn_from(std::span<const Case> /*files*/, bool /*is_only_source*/,
                          mutators::Random& /*random*/) {
    return false;
  }
  /// Returns a case made of parts of the files that it has learned from.
  virtual std::string recombine(mutators::Random& random) { return generate(random); }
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

  /// Returns a hash of the target's code, or nothing if `blocks` cannot watch it.
  virtual std::string binary() { return ""; }
  /// Returns the `Clues::blocks` of a reduced failure.
  virtual std::vector<WeightedBlock> blocks(const Failure& /*reduced*/) { return {}; }
  /// Returns the place of the first cause whose blocks the failure runs, and whose cures it has. The failure
  /// need not be reduced.
  virtual std::optional<std::size_t> first_alike(const Failure& /*failure*/,
                                                 std::span<const Clues> /*causes*/) {
    return std::nullopt;
  }
};

/// A domain is one language, bound to one open target, and is all that the program knows of SQL or C. The
/// roles share the target, which closes when the last of them is gone.
struct Domain {
  TargetInfo target;
  std::shared_ptr<CaseGenerator> generator;
  std::shared_ptr<CaseChecker> checker;
  std::shared_ptr<FailureReducer> reducer;
  std::shared_ptr<FailureDiagnoser> diagnoser;
  /// These are the selected relations of `DomainOptions::spec`.
  std::vector<std::string> own_relations;
};

}  // namespace emifuzz::oracles
