#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "corpus/campaign_folder.h"
#include "fuzzer/campaign/assignments.h"
#include "fuzzer/campaign/scratch.h"
#include "fuzzer/campaign/supervisor.h"
#include "fuzzer/campaign/usage.h"
#include "fuzzer/triage/queue.h"
#include "oracles/configurations.h"

namespace emifuzz::fuzzer::campaign {

/// Holds what the supervisor needs of the target once it has closed it.
struct TargetFacts {
  corpus::Target target;
  std::string coverage;
  std::vector<std::string> own_relations;
  std::optional<oracles::Configurations> configurations;
};

/// Stores all that comes of a run. It alone writes to the campaign's folder.
class Recorder {
 public:
  /// These give the totals of this run's jobs so far.
  struct Meters {
    std::function<double()> cpu_seconds;
    std::function<corpus::Tally()> tally;
  };

  Recorder(const Settings& settings, const TargetFacts& facts, const Observer& observer, Meters meters);

  /// Tells the user that the run begins, and returns the work of each job.
  std::vector<Assignment> start();
  void update_state();
  void save_and_import_if_due();
  void finish();

  /// The finding is pending, or flaky if it ended a worker and did nothing of the kind when checked again.
  void add_failure(corpus::Finding finding);
  void add_case(std::string_view text, const corpus::Features& features);
  void add_checked_seed(const Seed& seed);
  void add_seed_figures(const corpus::SeedTable& news);
  /// One attempt at a reduction has ended. The finding may still be pending.
  void add_reduction(const corpus::Finding& finding, double cpu_seconds);
  /// A pending finding has turned out to have the cause of a well-known group.
  void add_alike(const corpus::Finding& finding, const std::string& group, double cpu_seconds);
  /// emifuzz failed on `text`, which may be empty. The message is empty if a job's tally has it already.
  void add_tool_error(const std::string& message, std::string_view text);
  void notify(const std::string& line) const { observer_.on_notice(line); }

  corpus::CampaignState& state() { return state_; }
  /// Returns the state as earlier runs left it.
  [[nodiscard]] const corpus::CampaignState& before() const { return before_; }
  [[nodiscard]] const guidance::StoredCorpus& stored_corpus() const { return corpus_; }
  triage::TriageQueue& triage() { return triage_; }
  [[nodiscard]] const corpus::Path& scratch() const { return scratch_.path(); }
  [[nodiscard]] corpus::Tally tally_of_this_run() const;
  [[nodiscard]] double run_wall_seconds() const { return wall_seconds() - started_; }
  [[nodiscard]] double campaign_cpu_seconds() const { return before_.cpu_seconds + meters_.cpu_seconds(); }

 private:
  void import_from_a_shard();
  void file(const corpus::Finding& finding);

  const Settings& settings_;
  const Observer& observer_;
  const std::optional<oracles::Configurations>& configurations_;
  Meters meters_;
  const double started_ = wall_seconds();
  corpus::CampaignFolder folder_;
  corpus::CampaignState& state_ = folder_.state();
  const corpus::CampaignState before_ = state_;
  guidance::StoredCorpus corpus_;
  triage::TriageQueue triage_;
  /// This comes after all that takes time to load, since a kill leaves it behind until its path is saved.
  Scratch scratch_;
  /// These are the failures of emifuzz that no job's tally has.
  corpus::Tally own_errors_;
  Timer state_timer_{2};
  Timer ledger_timer_{15};
  Timer import_timer_{10};
  std::size_t import_turns_ = 0;
  /// These cases of other shards have been looked at.
  std::set<std::string> imported_;
};

}  // namespace emifuzz::fuzzer::campaign
