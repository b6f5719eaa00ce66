#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "corpus/finding.h"
#include "fuzzer/campaign/usage.h"
#include "fuzzer/campaign/worker.h"

namespace emifuzz::fuzzer::campaign {

/// What a job has to tell. The supervisor does all that follows from it.
class JobListener {
 public:
  JobListener() = default;
  JobListener(const JobListener&) = delete;
  JobListener& operator=(const JobListener&) = delete;
  virtual ~JobListener() = default;

  /// Pending, or flaky if it ended a worker and did nothing of the kind when checked again.
  virtual void on_failure(corpus::Finding finding) = 0;
  virtual void on_new_case(std::string_view text, const corpus::Features& features) = 0;
  /// After all that came of it.
  virtual void on_seed_checked(const Seed& seed) = 0;
  virtual void on_seed_figures(const corpus::SeedTable& news) = 0;
  /// An attempt has ended, and has used `cpu_seconds`. The finding may still be pending.
  virtual void on_reduced(const corpus::Finding& finding, double cpu_seconds) = 0;
  virtual void on_restart() = 0;
  /// emifuzz failed on `text`, which may be empty. The message is empty if the tally has it already.
  virtual void on_tool_error(const std::string& message, std::string_view text) = 0;
  virtual void on_notice(const std::string& line) = 0;
  /// A child has ended out of order, and may have left processes behind.
  virtual void on_orphans() = 0;
};

/// One core's worth of work. Its worker fuzzes, and stands still while the job runs an errand: a reduction,
/// or a second check of the case over which the worker died.
class Job {
 public:
  /// A worker that takes more memory than this is treated as stuck.
  static constexpr std::uint64_t kMaxWorkerBytes = std::uint64_t{4} << 30;
  /// One that has grown by this much is replaced between two cases, so that a slow leak never gets that far.
  static constexpr std::uint64_t kMaxWorkerGrowthBytes = std::uint64_t{512} << 20;

  Job(const Settings& settings, const corpus::Target& target, Assignment assignment, corpus::Path scratch,
      JobListener& listener);

  /// Passes on what the children have sent, and deals with those that have ended or are stuck. Throws
  /// `corpus::BadInput` or `std::runtime_error` when the campaign cannot go on.
  void poll();

  /// Nothing of it is running, so it can take an errand.
  [[nodiscard]] bool is_free() const { return !errand_ && (!worker_ || parked_); }
  [[nodiscard]] bool is_fuzzing() const { return worker_ && !parked_; }
  [[nodiscard]] bool is_reducing() const { return reduction_.has_value(); }
  [[nodiscard]] bool has_runs_left() const;
  /// Asks the worker to stand still after its present case, or withdraws that.
  void request_pause(bool wanted) { scoreboard_.request_pause(wanted || is_bloated()); }

  // For a free job.
  void fuzz(const guidance::Pool& pool, const corpus::SeedTable& seeds);
  void reduce(const corpus::Finding& finding, const corpus::Ledger& ledger, double cpu_seconds);

  /// Its case in flight is dropped.
  void stop_worker();
  /// A reduction keeps the best that it has sent.
  void stop_errand();

  /// Of the children that have not been waited for, as of the last `poll`.
  [[nodiscard]] const Usage& worker_usage() const { return worker_watch_.usage; }
  [[nodiscard]] const Usage& errand_usage() const { return errand_watch_.usage; }
  [[nodiscard]] corpus::Tally tally() const { return scoreboard_.tally(); }
  [[nodiscard]] std::uint64_t cases_begun() const { return scoreboard_.cases_begun(); }
  [[nodiscard]] std::vector<const Child*> children() const;

 private:
  struct Watch {
    Usage usage;
    /// The polls' worth of time for which it has used no CPU.
    double idle_seconds = 0;
    double last_look = wall_seconds();

    void update(const Child& child, bool is_meant_to_idle);
    [[nodiscard]] bool is_blocked() const;
  };

  /// How a worker ended in the middle of a case.
  struct Accident {
    std::string text;
    bool stuck = false;
    std::string cause;
    /// Somebody else killed it, which says nothing of the target.
    bool from_outside = false;
    bool explained = false;
  };

  [[nodiscard]] bool is_bloated() const;
  void poll_worker();
  void poll_errand();
  void handle(const Message& message);
  void bury_worker();
  void finish_seed();
  /// For a death that is not the target's doing. Throws if there is nothing but those.
  void note_own_death(const std::string& message, std::string_view text);
  void finish_recheck(const Exit& exit);
  void finish_reduction(const Exit& exit);
  void start_errand(const std::function<void(const Channel&)>& work, double cpu_limit);

  const Settings& settings_;
  const corpus::Target& target_;
  Assignment assignment_;
  corpus::Path scratch_;
  JobListener& listener_;
  mutators::Random random_;
  Scoreboard scoreboard_;

  std::optional<Child> worker_;
  Watch worker_watch_;
  bool parked_ = false;
  /// Its size when it was first seen at work, with its corpus loaded.
  std::optional<std::uint64_t> worker_start_bytes_;
  /// Why we killed the worker, if it was stuck.
  std::optional<std::string> stuck_because_;
  std::uint64_t cases_at_last_death_ = 0;
  unsigned barren_deaths_ = 0;
  corpus::Features features_of_next_case_;
  std::optional<Seed> seed_in_hand_;

  std::optional<Child> errand_;
  Watch errand_watch_;
  double errand_cpu_limit_ = 0;
  bool errand_stopped_ = false;
  /// One of these goes with the errand.
  std::optional<Accident> accident_;
  std::optional<corpus::Finding> reduction_;
};

}  // namespace emifuzz::fuzzer::campaign
