#include "fuzzer/campaign/supervisor.h"

#include <poll.h>

#include <algorithm>
#include <list>
#include <utility>

#include <fmt/format.h>

#include "corpus/errors.h"
#include "fuzzer/campaign/budget.h"
#include "fuzzer/campaign/interrupt.h"
#include "fuzzer/campaign/jobs/job.h"
#include "fuzzer/triage/records.h"

namespace emifuzz::fuzzer::campaign {
namespace {

constexpr int kPollMilliseconds = 100;
/// A target on which nothing has held after this many cases, seeds aside, is broken rather than buggy.
constexpr std::uint64_t kMaxCasesWithoutHolding = 20;

/// The domain is closed again before anything is forked, so that no child shares its files or processes.
TargetFacts facts_of(const Settings& settings) {
  const oracles::Domain domain = settings.system.open(settings.domain);
  TargetFacts facts{triage::target_of(domain), domain.checker->coverage(), domain.own_relations};
  if (const oracles::Configurations* configurations = domain.checker->configurations())
    facts.configurations = *configurations;
  return facts;
}

/// Decides what each job does next, and when the run ends.
class Supervisor {
 public:
  Supervisor(const Settings& settings, const TargetFacts& facts, const Observer& observer,
             double cpu_seconds_before)
      : settings_(settings),
        cpu_seconds_before_(cpu_seconds_before),
        observer_(observer),
        recorder_(settings, facts, observer,
                  {[this] { return run_cpu_seconds(); }, [this] { return tally_of_jobs(); }}) {}

  ~Supervisor() {
    jobs_.clear();
    end_orphans({});
    settings_.system.clean_up(settings_.domain);
  }

  corpus::Tally run() {
    try {
      for (Assignment& assignment : recorder_.start()) {
        seeds_ += assignment.seeds.size();
        jobs_.emplace_back(settings_, std::move(assignment), recorder_, [this] { end_orphans(children()); });
      }
      while (!interrupted() && !limit_reached()) step();
      wrap_up();
      for (Job& job : jobs_) job.stop_task();
    } catch (const std::exception&) {
      save_what_can_be_saved();
      throw;
    }
    recorder_.finish();
    return recorder_.tally_of_this_run();
  }

 private:
  [[nodiscard]] bool limit_reached() const {
    if (settings_.wall_seconds && recorder_.run_wall_seconds() >= *settings_.wall_seconds) return true;
    if (settings_.cpu_seconds && run_cpu_seconds() >= *settings_.cpu_seconds) return true;
    return std::ranges::none_of(jobs_, &Job::has_runs_left);
  }

  /// Stops the workers, and lets triage go on for as long as the budget allows.
  void wrap_up() {
    wrapping_up_ = true;
    for (Job& job : jobs_) job.stop_worker();
    const double start = run_cpu_seconds();
    const double allowance = budget().wrap_up(start);
    const auto is_busy = [&] {
      return triage_.has_work(/*promising_only=*/true) || !std::ranges::all_of(jobs_, &Job::is_free);
    };
    while (!interrupted() && is_busy() &&
           run_cpu_seconds() - start <
               std::max(allowance, triage_.has_results() ? 0 : Budget::kFirstResultSeconds))
      step();
  }

  void step() {
    assign_work();
    wait_for_children();
    for (Job& job : jobs_) {
      job.poll();
      state_.peak_worker_bytes = std::max(state_.peak_worker_bytes, job.worker_usage().resident_bytes);
    }
    if (progress_timer_.is_due()) {
      recorder_.update_state();
      require_sane_target();
      observer_.on_progress(progress());
      recorder_.save_and_import_if_due();
    }
  }

  [[nodiscard]] Progress progress() const {
    Progress progress{state_, recorder_.run_wall_seconds(), triage_.groups(), triage_.pending(),
                      wrapping_up_};
    const auto consider = [&](double used, const auto& limit) {
      if (limit)
        progress.done = std::clamp(used / static_cast<double>(*limit), progress.done.value_or(0), 1.0);
    };
    consider(progress.wall_seconds, settings_.wall_seconds);
    consider(run_cpu_seconds(), settings_.cpu_seconds);
    consider(static_cast<double>(state_.tally.cases - recorder_.before().tally.cases), settings_.runs);
    for (const Job& job : jobs_) {
      const char* activity = job.is_reducing()  ? "reducing"
                             : job.is_fuzzing() ? "fuzzing"
                             : job.is_free()    ? "idle"
                                                : "rechecking";
      progress.jobs.push_back({activity, job.cases_begun(), job.worker_usage().resident_bytes});
    }
    return progress;
  }

  void require_sane_target() const {
    const corpus::Tally tally = recorder_.tally_of_this_run();
    const corpus::RelationTally total = tally.total();
    if (total.held > 0 || total.violated + total.crashed < kMaxCasesWithoutHolding ||
        tally.cases < seeds_ + kMaxCasesWithoutHolding)
      return;
    throw corpus::BadInput(
        fmt::format("the target fails every check: in {} cases {} were violated, {} crashed and none held; "
                    "the failures are in {}",
                    tally.cases, total.violated, total.crashed, settings_.out.string()));
  }

  void assign_work() {
    for (Job& job : jobs_) {
      if (!job.is_free()) continue;
      if (const auto finding = wants_reduction() ? next_finding() : std::nullopt) {
        job.reduce(*finding, budget().slice(finding->reduction.attempts));
      } else if (!wrapping_up_ && job.has_runs_left()) {
        job.fuzz();
      }
    }
    // One worker at a time is asked to make way.
    bool wanted = wants_reduction();
    for (Job& job : jobs_) job.request_pause(job.is_fuzzing() && std::exchange(wanted, false));
  }

  [[nodiscard]] bool promising_only() const { return wrapping_up_ || !budget().allows_stale_work(); }

  [[nodiscard]] bool wants_reduction() const {
    if (!triage_.has_work(promising_only())) return false;
    if (wrapping_up_) return true;
    // The budget learns of a reduction's cost only as it runs, so it cannot stop too many from starting.
    return budget().allows_promising_work() &&
           2 * std::ranges::count_if(jobs_, &Job::is_reducing) < std::ssize(jobs_);
  }

  std::optional<corpus::Finding> next_finding() {
    try {
      std::optional<corpus::Finding> finding = triage_.lend(promising_only());
      // The same target may be reached by another path than when this was found.
      if (finding) finding->target = state_.target;
      return finding;
    } catch (const corpus::BadInput& error) {
      observer_.on_notice(error.what());
      return std::nullopt;
    }
  }

  void wait_for_children() {
    std::vector<pollfd> sockets;
    for (Job& job : jobs_)
      for (targets::process::Child* child : job.children())
        sockets.push_back({.fd = child->channel().descriptor(), .events = POLLIN});
    if (!sockets.empty()) ::poll(sockets.data(), sockets.size(), kPollMilliseconds);
  }

  [[nodiscard]] double run_cpu_seconds() const {
    double seconds = cpu_seconds_so_far() - cpu_seconds_before_;
    for (const Job& job : jobs_)
      seconds += job.worker_usage().cpu_seconds + job.task_cpu_seconds() + job.reducer_cpu_seconds();
    return seconds;
  }

  [[nodiscard]] Budget budget() const {
    Budget budget{recorder_.campaign_cpu_seconds(), state_.triage_cpu_seconds, recorder_.before().tally.cases,
                  triage_.repeats()};
    for (const Job& job : jobs_) {
      budget.cases += job.cases_begun();
      if (job.is_reducing()) budget.triage_cpu_seconds += job.task_cpu_seconds();
    }
    return budget;
  }

  [[nodiscard]] corpus::Tally tally_of_jobs() const {
    corpus::Tally tally;
    for (const Job& job : jobs_) tally += job.tally();
    return tally;
  }

  std::set<pid_t> children() {
    std::set<pid_t> children;
    for (Job& job : jobs_)
      for (const targets::process::Child* child : job.children()) children.insert(child->pid());
    return children;
  }

  void save_what_can_be_saved() {
    try {
      recorder_.finish();
    } catch (const corpus::WriteFailed& error) {
      observer_.on_notice(fmt::format("the last counts are lost: {}", error.what()));
    }
  }

  const Settings& settings_;
  /// What went into known bugs and into carrying the folder over is no part of the run.
  double cpu_seconds_before_;
  const Observer& observer_;
  Recorder recorder_;
  corpus::CampaignState& state_ = recorder_.state();
  triage::TriageQueue& triage_ = recorder_.triage();
  std::list<Job> jobs_;
  std::size_t seeds_ = 0;
  bool wrapping_up_ = false;
  Timer progress_timer_{1};
};

}  // namespace

corpus::Tally run(const Settings& settings, const Observer& observer) {
  const double cpu_seconds_before = cpu_seconds_so_far();
  const TargetFacts facts = facts_of(settings);
  run_self_test(settings.system, settings.domain.for_one_case());
  catch_interrupts();
  adopt_orphans();
  return Supervisor(settings, facts, observer, cpu_seconds_before).run();
}

}  // namespace emifuzz::fuzzer::campaign
