#pragma once

#include <optional>
#include <string>
#include <vector>

#include "corpus/campaign_state.h"
#include "fuzzer/triage/gate.h"
#include "fuzzer/triage/overview.h"
#include "fuzzer/triage/replay.h"
#include "oracles/configurations.h"
#include "oracles/function_coverage.h"
#include "oracles/system.h"

/// Each struct here is the result of a command. text.h and json.h render every one of them.
namespace emifuzz::fuzzer::report {

struct Status {
  corpus::CampaignState state;
  triage::Overview overview;
  bool running = false;
};

/// The result of `run`.
struct Summary {
  Status status;
  std::optional<oracles::TargetInfo> baseline;
  /// With a baseline, this holds an entry for each group that nobody has marked.
  std::vector<triage::GateResult> found;
};

struct Smoke {
  Status status;
  std::optional<oracles::TargetInfo> baseline;
  /// These hold one entry for each group.
  std::vector<triage::GateResult> regressions;
  std::vector<triage::GateResult> found;
  /// Why the run proves nothing, or empty if it is sound.
  std::string problem;

  /// Returns the regressions, followed by what was found.
  [[nodiscard]] std::vector<const triage::GateResult*> results() const;
  [[nodiscard]] std::size_t count(triage::GateStatus wanted) const;
  /// Writes "failed: 2 new bugs" or "passed: no new bug".
  [[nodiscard]] std::string conclusion() const;
};

struct Listing {
  triage::Overview overview;
  /// Whether each pending and flaky finding is listed too.
  bool all = false;
};

struct Explanation {
  corpus::StoredFinding stored;
  std::optional<triage::Group> group;
  oracles::Sides sides;
  /// `replay` takes these words of a command line from the finding.
  std::vector<std::string> replay_options;
  /// `replay` does these only with --trust.
  std::vector<std::string> untrusted;
};

struct Checks {
  std::vector<triage::CaseResult> results;
  /// The options that named the target, as they would be typed again.
  std::string target_options;
  /// Whether the text lists every query or function that went through no relation.
  bool all = false;
};

struct Replays {
  std::vector<triage::CaseResult> results;
};

struct Reductions {
  struct Entry {
    corpus::Finding finding;
    /// The folder is absent if the finding's group already has smaller ones.
    std::optional<corpus::Path> folder;
  };
  std::vector<Entry> entries;
};

struct Marking {
  corpus::Mark mark;
  std::vector<corpus::Path> folders;
  std::string group;
  /// A duplicate has joined the group.
  bool has_joined = false;
};

struct Files {
  struct Entry {
    std::string label;
    std::string text;
    /// Where it was written, if it was.
    std::optional<corpus::Path> path;
  };
  std::vector<Entry> entries;
};

struct Relations {
  std::vector<oracles::System> systems;
};

struct Arrangement {
  oracles::Configurations configurations;
};

struct Coverage {
  /// The functions that were asked for.
  std::vector<oracles::FunctionCoverage> functions;
  /// Whether the text lists them all.
  bool all = false;
};

struct Health {
  struct Section {
    std::string name;
    std::vector<oracles::HealthCheck> checks;
  };
  std::vector<Section> sections;
};

/// Returns a finding's title, or its kind and relation before it has one.
std::string title_of(const corpus::Finding& finding);
/// Puts a finding's title on one line, and adds the blame if the title lacks it.
std::string headline(const corpus::Finding& finding);
/// Returns the id of a finding's group, or its own id before it has a group.
std::string label_of(const corpus::Finding& finding);

/// Returns the command that replays a finding on the target where it was found.
std::string replay_command(const corpus::Path& folder);

/// Sorts counts, with the most frequent first.
std::vector<std::pair<std::string, std::uint64_t>> by_frequency(const corpus::Counts& counts);

/// Writes "time-out (12), error (3), 2 others".
std::string most_frequent(const corpus::Counts& counts, std::size_t shown);

/// Writes the share of the checks that were inconclusive.
std::string inconclusive_share(const corpus::RelationTally& tally);
/// Counts the groups that each relation has caught.
corpus::Counts groups_by_relation(const triage::Overview& overview);
/// Counts the groups that each relation has caught and no other has.
corpus::Counts sole_groups_by_relation(const triage::Overview& overview);
/// Returns how the campaign now shifts its effort between relations.
mutators::Emphasis emphasis_of(const Status& status);

/// A `KindYield` says what has come of one kind of case.
struct KindYield {
  std::string name;
  corpus::KindTally tally;
  /// It has hit so many groups, and no other kind has hit the sole ones.
  std::uint64_t groups = 0;
  std::uint64_t sole_groups = 0;
  int effort_percent = 0;
};

/// Lists the kinds of case of a campaign by name, so that variants follow their sources.
std::vector<KindYield> yield_by_kind(const Status& status);
/// Counts the groups that variants have hit, and no source has.
std::size_t groups_by_variants_alone(const triage::Overview& overview);
/// Writes "2 by a source, 1 by a variant", or nothing if that was not recorded.
std::string hits_of(const corpus::GroupRecord& record);
/// Writes "3.46.0 (2031-01-31)", or nothing if there is no sighting.
std::string label_of(const corpus::Sighting& sighting);
/// Writes "fails on 3.45.0, 3.46.0; passes on 3.47.0", or nothing if no other release was tried.
std::string releases_line(const corpus::Finding& finding);
/// Returns the singular noun for a campaign's features.
std::string_view feature_noun(const corpus::CampaignState& state);

}  // namespace emifuzz::fuzzer::report
