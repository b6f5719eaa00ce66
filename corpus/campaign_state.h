#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "corpus/finding.h"
#include "corpus/tally.h"

namespace emifuzz::corpus {

/// How far a campaign has walked its covering array.
struct Walk {
  std::string model;
  /// The strength is 0 if the campaign has no array.
  unsigned strength = 0;
  /// The digest of the rows makes a run with another array start afresh.
  std::string digest;
  std::uint64_t rows = 0;
  std::uint64_t paired_rows = 0;
  std::uint64_t tuples = 0;
  /// The rows under which a case has been checked, and the tuples that they hold.
  std::set<std::size_t> rows_run;
  std::uint64_t tuples_covered = 0;

  bool operator==(const Walk&) const = default;
};

/// What has come of one of the user's seeds.
struct SeedFigures {
  /// This counts the seed itself and the cases that were made from it.
  std::uint64_t cases = 0;
  std::uint64_t checks = 0;
  /// This counts the cases that had a failure.
  std::uint64_t failures = 0;
  double cpu_seconds = 0;
  /// Why the seed is not used, or empty if it is.
  std::string refusal;
  /// The notes of the seed's check on what was tested.
  std::vector<std::string> notes;

  /// The refusal and the notes of `later` take the place of these, if it has any.
  SeedFigures& operator+=(const SeedFigures& later) {
    cases += later.cases;
    checks += later.checks;
    failures += later.failures;
    cpu_seconds += later.cpu_seconds;
    if (!later.refusal.empty()) refusal = later.refusal;
    if (!later.notes.empty()) notes = later.notes;
    return *this;
  }
  bool operator==(const SeedFigures&) const = default;
};

/// The key is the seed's path.
using SeedTable = std::map<std::string, SeedFigures>;

/// The content of campaign.json. Figures add up over all runs in the folder; settings are the last run's.
struct CampaignState {
  /// The id is random and never changes, so that `merge` recognises a campaign that was moved.
  std::string id;
  Target target;
  std::vector<std::vector<std::string>> flag_sets;
  /// The selected relations.
  std::vector<std::string> relations;
  /// The parts of the search that are on.
  std::vector<std::string> search;
  /// Where the features come from.
  std::string coverage = "portable";
  Walk walk;
  std::uint64_t seed = 0;
  unsigned jobs = 0;
  std::string started_at;
  std::string updated_at;
  /// The temporary folder of a run that has not ended cleanly.
  std::string scratch;

  double wall_seconds = 0;
  double cpu_seconds = 0;
  double triage_cpu_seconds = 0;
  /// The campaign's CPU time when the corpus last grew.
  double last_feature_cpu_seconds = 0;
  Tally tally;
  /// This counts every failure that a worker reported, whether or not it was kept.
  std::uint64_t failures = 0;
  std::uint64_t restarts = 0;
  std::uint64_t corpus_cases = 0;
  std::uint64_t features = 0;
  std::uint64_t peak_worker_bytes = 0;
  SeedTable seeds;
  /// The seal shows that this user has run the campaign in this very folder.
  std::string seal;

  bool operator==(const CampaignState&) const = default;
};

struct GroupRecord {
  /// The failures that were reduced into this group, kept or not.
  std::uint64_t reduced = 0;
  /// The failures that were passed over because the last one with their signature was reduced into it.
  std::uint64_t alike = 0;
  double first_cpu_seconds = 0;
  /// The reduced failures, counted by the relation that caught them.
  Counts relations;
  /// The reduced failures, counted by the families of cases that they come from.
  Counts origins;
  /// The group was passed over because of `--known`.
  bool known = false;
  /// The reduced and the alike failures, counted by their `found_by` and by their `case_kind`.
  Counts found_by;
  Counts case_kinds;
  Sighting first_seen;
  Sighting last_seen;
  /// Nothing is kept of a known group, so its record has its title and the buckets that fell into it.
  std::string title;
  std::set<std::string> buckets;

  /// Counts a finding that was reduced into this group.
  void add(const Finding& finding);
  /// Widens the sightings by those of a finding.
  void see(const Finding& finding);
  GroupRecord& operator+=(const GroupRecord& other);
  /// Counts how a failure was hit. It passes over what is not known.
  void count_hit(const std::string& by, const std::string& case_kind);
  /// Tells whether variants have hit the group, and all of its failures are known to be theirs.
  [[nodiscard]] bool is_by_variants_alone() const;
  bool operator==(const GroupRecord&) const = default;
};

struct SignatureRecord {
  /// The reductions in a row that brought no new group.
  unsigned repeats = 0;
  /// The group of the last reduction, or empty if that failure was flaky.
  std::string group;

  bool operator==(const SignatureRecord&) const = default;
};

struct Sample {
  double cpu_seconds = 0;
  std::uint64_t checks = 0;
  std::uint64_t features = 0;

  bool operator==(const Sample&) const = default;
};

inline constexpr std::size_t kMaxSamples = 200;

/// Adds the newest sample. However long a campaign runs, its samples stay few and spread over all of it.
void extend(std::vector<Sample>& timeline, const Sample& sample);

/// The content of ledger.json, which is what a campaign has learned that its findings do not show.
struct Ledger {
  std::map<std::string, GroupRecord> groups;
  std::map<std::string, SignatureRecord> signatures;
  /// Digests of the seeds that have been checked.
  std::set<std::string> seeds;
  /// Samples of the campaign's progress, oldest first.
  std::vector<Sample> timeline;
  /// A folder that was carried over lists all its builds here, each with the time when it came.
  std::vector<Sighting> builds;

  bool operator==(const Ledger&) const = default;
};

}  // namespace emifuzz::corpus
