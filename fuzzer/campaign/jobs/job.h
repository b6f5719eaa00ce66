#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fuzzer/campaign/jobs/worker.h"
#include "fuzzer/campaign/recorder.h"

namespace emifuzz::fuzzer::campaign {

/// A job keeps one core busy. Its worker fuzzes, and stands still while the job runs a task: a reduction,
/// or a second check of the case over which the worker died.
class Job {
 public:
  /// `end_orphans` is called when a child has ended out of order, and may have left processes behind.
  Job(const Settings& settings, Assignment assignment, Recorder& recorder, std::function<void()> end_orphans);

  /// Passes on what the children have sent, and deals with those that have ended or are stuck. Throws
  /// `corpus::BadInput` or `std::runtime_error` when the campaign cannot go on.
  void poll();

  /// Says whether nothing of it is running, so that it can take a task.
  [[nodiscard]] bool is_free() const { return !task_ && (!worker_ || paused_); }
  [[nodiscard]] bool is_fuzzing() const { return worker_ && !paused_; }
  [[nodiscard]] bool is_reducing() const { return reduction_.has_value(); }
  [[nodiscard]] bool has_runs_left() const;
  /// Asks the worker to stand still after its present case, or withdraws that.
  void request_pause(bool wanted) { shared_.request_pause(wanted || has_leaked()); }

  // These two need a free job.
  void fuzz();
  void reduce(const corpus::Finding& finding, double cpu_seconds);

  /// The case that the worker is checking is dropped.
  void stop_worker();
  /// A reduction keeps the best that it has sent.
  void stop_task();

  /// These count the children that have not been waited for, as of the last `poll`.
  [[nodiscard]] Usage worker_usage() const { return worker_ ? worker_->usage() : Usage(); }
  [[nodiscard]] double task_cpu_seconds() const {
    return task_ ? task_->usage().cpu_seconds - (reduction_ ? reducer_cpu_seconds_ : 0) : 0;
  }
  /// This is what the task that stays for more reductions has used before its present one.
  [[nodiscard]] double reducer_cpu_seconds() const { return reducer_cpu_seconds_; }
  [[nodiscard]] corpus::Tally tally() const { return shared_.tally(); }
  [[nodiscard]] std::uint64_t cases_begun() const { return shared_.cases_begun(); }
  std::vector<targets::process::Child*> children();

 private:
  /// Describes how a worker ended in the middle of a case.
  struct WorkerCrash {
    std::string text;
    bool stuck = false;
    std::string cause;
    /// Somebody else killed it, which says nothing of the target.
    bool from_outside = false;
    bool explained = false;
  };

  [[nodiscard]] bool has_leaked() const;
  void poll_worker();
  void poll_task();
  void handle(const Message& message);
  void finish_worker();
  void forget_worker();
  void finish_seed();
  /// Records a death that is not the target's doing. Throws if there is nothing but those.
  void note_own_death(const std::string& message, std::string_view text);
  /// `death` describes the end of a task that did not exit cleanly.
  void finish_recheck(const std::optional<std::string>& death);
  void finish_reduction(const std::optional<std::string>& death, double cpu_seconds);
  void start_task(std::unique_ptr<JobProcess> task, double cpu_limit);
  void poll_idle_reducer();

  const Settings& settings_;
  Assignment assignment_;
  Recorder& recorder_;
  std::function<void()> end_orphans_;
  corpus::Path scratch_ = recorder_.scratch() / std::to_string(assignment_.job);
  mutators::Random random_{assignment_.random_seed};
  SharedState shared_;

  std::optional<JobProcess> worker_;
  bool paused_ = false;
  /// This is the worker's size when it was first seen at work, with its corpus loaded.
  std::optional<std::uint64_t> worker_start_bytes_;
  /// This says why we killed the worker, if it was stuck.
  std::optional<std::string> stuck_because_;
  std::uint64_t cases_at_last_death_ = 0;
  unsigned deaths_without_progress_ = 0;
  std::optional<Seed> current_seed_;

  std::unique_ptr<JobProcess> task_;
  /// A task that has finished a reduction may wait here for the next.
  std::unique_ptr<JobProcess> idle_reducer_;
  double reducer_cpu_seconds_ = 0;
  bool is_reduction_done_ = false;
  unsigned orders_ = 0;
  /// The finding that is being reduced has the cause of this group.
  std::optional<std::string> alike_group_;
  double task_cpu_limit_ = 0;
  bool task_stopped_ = false;
  /// One of these two is set while a task runs.
  std::optional<WorkerCrash> crash_;
  std::optional<corpus::Finding> reduction_;
};

}  // namespace emifuzz::fuzzer::campaign
