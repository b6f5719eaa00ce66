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
  /// 0 if it has none.
  unsigned strength = 0;
  /// Of the rows, so that a run with another array starts afresh.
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
  /// The seed itself and those that were made from it.
  std::uint64_t cases = 0;
  std::uint64_t checks = 0;
  /// The cases with a failure.
  std::uint64_t failures = 0;
  double cpu_seconds = 0;
  /// Why it is not used; empty if it is.
  std::string refusal;
  /// What its check said of what was tested.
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

/// By the seed's path.
using SeedTable = std::map<std::string, SeedFigures>;

/// campaign.json. The figures add up over all runs in the folder; the settings are those of the last.
struct CampaignState {
  /// Random, and the same for good, so that `merge` knows a campaign again wherever it lies.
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
  /// The temporary folder of a run that has not ended in order.
  std::string scratch;

  double wall_seconds = 0;
  double cpu_seconds = 0;
  double triage_cpu_seconds = 0;
  /// The campaign's CPU time when the corpus last grew.
  double last_feature_cpu_seconds = 0;
  Tally tally;
  /// All that workers reported, whatever became of them.
  std::uint64_t failures = 0;
  std::uint64_t restarts = 0;
  std::uint64_t corpus_cases = 0;
  std::uint64_t features = 0;
  std::uint64_t peak_worker_bytes = 0;
  SeedTable seeds;

  bool operator==(const CampaignState&) const = default;
};

struct GroupRecord {
  /// The failures that were reduced into this group, kept or not.
  std::uint64_t reduced = 0;
  /// The failures that were passed over because the last one with their signature was reduced into it.
  std::uint64_t alike = 0;
  double first_cpu_seconds = 0;
  /// `reduced`, by the relation that caught them.
  Counts relations;
  /// `reduced`, by the families of cases that they come from.
  Counts origins;
  /// It was passed over for `--known`.
  bool known = false;

  bool operator==(const GroupRecord&) const = default;
};

struct SignatureRecord {
  /// The reductions in a row that brought no new group.
  unsigned repeats = 0;
  /// Where the last one landed; empty if it was flaky.
  std::string group;

  bool operator==(const SignatureRecord&) const = default;
};

struct Sample {
  double cpu_seconds = 0;
  std::uint64_t checks = 0;
  std::uint64_t features = 0;

  bool operator==(const Sample&) const = default;
};

/// ledger.json: what a campaign has learned that its findings do not show.
struct Ledger {
  std::map<std::string, GroupRecord> groups;
  std::map<std::string, SignatureRecord> signatures;
  /// Digests of the seeds that have been checked.
  std::set<std::string> seeds;
  /// The campaign's course, oldest first.
  std::vector<Sample> timeline;

  bool operator==(const Ledger&) const = default;
};

}  // namespace emifuzz::corpus
