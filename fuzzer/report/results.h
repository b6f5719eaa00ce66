#pragma once

#include <optional>
#include <string>
#include <vector>

#include "corpus/campaign_state.h"
#include "fuzzer/triage/gate.h"
#include "fuzzer/triage/overview.h"
#include "fuzzer/triage/replay.h"
#include "oracles/configurations.h"
#include "oracles/reach.h"
#include "oracles/system.h"

/// What each command has to say. text.h and json.h render every one of these.
namespace emifuzz::fuzzer::report {

struct Status {
  corpus::CampaignState state;
  triage::Overview overview;
  bool running = false;
};

/// The end of `run`.
struct Summary {
  Status status;
};

struct Smoke {
  Status status;
  std::optional<oracles::TargetInfo> baseline;
  /// One for each group.
  std::vector<triage::Ruling> regressions;
  std::vector<triage::Ruling> found;
  /// Why the run proves nothing, if it does not.
  std::string problem;

  /// Both kinds together.
  [[nodiscard]] std::vector<const triage::Ruling*> rulings() const;
  [[nodiscard]] std::size_t count(triage::Standing standing) const;
  /// "failed: 2 new bugs", "passed: no new bug".
  [[nodiscard]] std::string conclusion() const;
};

struct Listing {
  triage::Overview overview;
  /// Also lists each pending and flaky finding.
  bool all = false;
};

struct Explanation {
  corpus::StoredFinding stored;
  std::optional<triage::Group> group;
  oracles::Sides sides;
};

struct Checks {
  std::vector<triage::Trial> trials;
  /// The options that named the target, as they would be typed again.
  std::string target_options;
};

struct Replays {
  std::vector<triage::Trial> trials;
};

struct Reductions {
  struct Entry {
    corpus::Finding finding;
    /// Absent if its group has smaller ones.
    std::optional<corpus::Path> folder;
  };
  std::vector<Entry> entries;
};

struct Marking {
  corpus::Mark mark;
  std::vector<corpus::Path> folders;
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
  /// Only those that were asked for.
  std::vector<oracles::Reach> functions;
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

/// Its title, or what can be said before it has one.
std::string title_of(const corpus::Finding& finding);
/// Its title on one line, with what is to blame if the title does not say.
std::string headline(const corpus::Finding& finding);
/// Its group's id, or its own before it has a group.
std::string label_of(const corpus::Finding& finding);

/// The command that replays a finding on the target where it was found.
std::string replay_command(const corpus::Path& folder);

/// The most frequent first.
std::vector<std::pair<std::string, std::uint64_t>> by_frequency(const corpus::Counts& counts);

/// For each relation, the groups that it has caught.
corpus::Counts groups_by_relation(const triage::Overview& overview);
/// The same, but only those that no other relation has caught.
corpus::Counts sole_groups_by_relation(const triage::Overview& overview);
/// How a campaign shifts its effort as it stands.
mutators::Emphasis emphasis_of(const Status& status);
/// What a campaign's features are, in the singular.
std::string_view feature_noun(const corpus::CampaignState& state);

}  // namespace emifuzz::fuzzer::report
