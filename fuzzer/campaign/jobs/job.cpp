#include "fuzzer/campaign/jobs/job.h"

#include <csignal>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "corpus/errors.h"
#include "corpus/formats.h"
#include "fuzzer/campaign/jobs/reducer.h"
#include "fuzzer/triage/records.h"

namespace emifuzz::fuzzer::campaign {
namespace {

/// A child that takes more memory than this is treated as stuck.
constexpr std::uint64_t kMaxWorkerBytes = std::uint64_t{4} << 30;
/// A worker that has grown by this much is replaced between two cases, so that a slow leak never gets that
/// far.
constexpr std::uint64_t kMaxWorkerGrowthBytes = std::uint64_t{512} << 20;
/// A child that uses no CPU for this long is blocked for good. No verdict rests on it: the case is checked
/// again.
constexpr double kBlockedSeconds = 600;
/// The campaign ends after this many deaths that are not the target's doing, with no case finished in
/// between.
constexpr unsigned kMaxDeathsWithoutProgress = 10;
/// A task is killed this far past what it should use. It can stop only between two checks.
constexpr double kTaskGraceCpuSeconds = 120;
/// One failure in this many is reduced even if it seems to have a well-known cause, which may hide another.
constexpr unsigned kReducedInAnyCase = 5;

bool is_from_outside(const targets::process::Exit& exit) {
  return exit.signal == SIGKILL || exit.signal == SIGTERM || exit.signal == SIGINT || exit.signal == SIGHUP;
}

}  // namespace

Job::Job(const Settings& settings, Assignment assignment, Recorder& recorder,
         std::function<void()> end_orphans)
    : settings_(settings),
      assignment_(std::move(assignment)),
      recorder_(recorder),
      end_orphans_(std::move(end_orphans)) {}

bool Job::has_runs_left() const {
  return worker_ || crash_ || !assignment_.runs || shared_.cases_begun() < *assignment_.runs;
}

bool Job::has_leaked() const {
  return worker_start_bytes_ && worker_usage().resident_bytes > *worker_start_bytes_ + kMaxWorkerGrowthBytes;
}

std::vector<targets::process::Child*> Job::children() {
  std::vector<targets::process::Child*> children;
  if (worker_) children.push_back(&worker_->child());
  if (task_) children.push_back(&task_->child());
  if (idle_reducer_) children.push_back(&idle_reducer_->child());
  return children;
}

void Job::fuzz() {
  if (paused_ && has_leaked()) {
    stop_worker();
    ++recorder_.state().restarts;
  }
  if (std::exchange(paused_, false)) {
    shared_.resume();
    return;
  }
  shared_.reset_for_new_child();
  worker_start_bytes_.reset();
  assignment_.random_seed = random_.next();
  worker_.emplace(scratch_ / "worker", [&](const Channel& channel) {
    campaign::fuzz(settings_, assignment_, recorder_.stored_corpus(), recorder_.state().seeds, shared_,
                   channel);
  });
}

void Job::reduce(const corpus::Finding& finding, double cpu_seconds) {
  reduction_ = finding;
  ReductionOrder order{.packed_finding = pack(finding), .cpu_seconds = cpu_seconds};
  if (finding.reduction.attempts == 0 && ++orders_ % kReducedInAnyCase != 0)
    for (const corpus::Finding& core : recorder_.triage().archive().well_known())
      order.well_known.push_back(pack(core));
  if (idle_reducer_ && !idle_reducer_->child().channel().send(order)) {
    idle_reducer_->kill();
    poll_idle_reducer();
  }
  start_task(idle_reducer_ ? std::move(idle_reducer_)
                           : std::make_unique<JobProcess>(
                                 scratch_ / "reducer",
                                 [&](Channel& channel) { serve_reductions(settings_, order, channel); }),
             cpu_seconds);
}

void Job::poll_idle_reducer() {
  idle_reducer_->receive();
  if (!idle_reducer_->exit()) return;
  idle_reducer_.reset();
  reducer_cpu_seconds_ = 0;
  end_orphans_();
}

void Job::start_task(std::unique_ptr<JobProcess> task, double cpu_limit) {
  task_ = std::move(task);
  task_cpu_limit_ = cpu_limit + kTaskGraceCpuSeconds;
  task_stopped_ = false;
}

void Job::stop_worker() {
  if (!worker_) return;
  worker_->kill();
  for (const Message& message : worker_->receive()) handle(message);
  forget_worker();
  end_orphans_();
}

void Job::forget_worker() {
  worker_.reset();
  paused_ = false;
  stuck_because_.reset();
  shared_.reset_for_new_child();
}

void Job::stop_task() {
  if (idle_reducer_) {
    idle_reducer_->kill();
    poll_idle_reducer();
  }
  if (!task_) return;
  task_stopped_ = true;
  task_->kill();
  poll_task();
  shared_.audit();
}

void Job::poll() {
  if (idle_reducer_) poll_idle_reducer();
  if (task_) poll_task();
  if (worker_) poll_worker();
  if (!shared_.audit() && worker_) {
    recorder_.notify("the target has overwritten a worker's memory; the worker is replaced");
    stop_worker();
    ++recorder_.state().restarts;
  }
}

void Job::poll_worker() {
  for (const Message& message : worker_->receive()) handle(message);
  if (worker_->exit()) {
    finish_worker();
    return;
  }
  // The CPU time is read first, so that it cannot belong to a later case.
  worker_->measure(paused_);
  const Usage& usage = worker_->usage();
  if (!worker_start_bytes_ && shared_.busy_since()) worker_start_bytes_ = usage.resident_bytes;
  const double limit = settings_.system.stuck_cpu_seconds;
  if (usage.own_cpu_seconds - shared_.busy_since().value_or(usage.own_cpu_seconds) > limit) {
    stuck_because_ = fmt::format("more than {} CPU-seconds on one case", limit);
  } else if (usage.resident_bytes > kMaxWorkerBytes) {
    stuck_because_ = fmt::format("more than {} GiB of memory", kMaxWorkerBytes >> 30);
  } else if (worker_->idle_seconds() > kBlockedSeconds) {
    stuck_because_ = fmt::format("blocked for {} seconds", kBlockedSeconds);
  }
  if (stuck_because_) worker_->kill();
}

void Job::poll_task() {
  for (const Message& message : task_->receive()) handle(message);
  const bool is_reduction_done = std::exchange(is_reduction_done_, false);
  if (!task_->exit()) {
    task_->measure(/*is_meant_to_idle=*/is_reduction_done);
    if (is_reduction_done) {
      const double used = task_cpu_seconds();
      reducer_cpu_seconds_ += used;
      idle_reducer_ = std::move(task_);
      return finish_reduction(std::nullopt, used);
    }
    if (task_cpu_seconds() > task_cpu_limit_ || task_->usage().resident_bytes > kMaxWorkerBytes ||
        task_->idle_seconds() > kBlockedSeconds)
      task_->kill();
    return;
  }
  // The children of a task that was killed are not in its count.
  const double cpu_seconds = std::max(task_->exit()->cpu_seconds, task_->usage().cpu_seconds) -
                             (reduction_ ? std::exchange(reducer_cpu_seconds_, 0) : 0);
  const auto death = task_->exit()->is_clean() ? std::nullopt : std::optional(task_->describe_exit());
  task_.reset();
  if (death) end_orphans_();
  if (crash_) {
    finish_recheck(death);
    if (!task_stopped_) finish_seed();
  } else {
    finish_reduction(death, cpu_seconds);
  }
}

void Job::handle(const Message& message) {
  switch (message.kind) {
    case Message::Kind::failure: {
      corpus::Finding finding = corpus::unpack(message.payload);
      const oracles::FailureKind kind = triage::failure_of(finding).kind;
      if (crash_ && (kind == oracles::FailureKind::crash || kind == oracles::FailureKind::hang))
        crash_->explained = true;
      recorder_.add_failure(std::move(finding));
      break;
    }
    case Message::Kind::new_case: recorder_.add_case(message.payload, message.features); break;
    case Message::Kind::seed_taken:
      current_seed_ = std::move(assignment_.seeds.front());
      assignment_.seeds.pop_front();
      break;
    case Message::Kind::seed_checked: finish_seed(); break;
    case Message::Kind::seed_figures:
      recorder_.add_seed_figures(corpus::unpack_seeds(message.payload));
      break;
    case Message::Kind::paused: paused_ = true; break;
    case Message::Kind::reduced: {
      std::optional<corpus::Mark> mark = std::move(reduction_->mark);
      reduction_ = corpus::unpack(message.payload);
      reduction_->mark = std::move(mark);
      break;
    }
    case Message::Kind::alike: alike_group_ = message.payload; break;
    case Message::Kind::reduction_done: is_reduction_done_ = true; break;
    case Message::Kind::notice: recorder_.notify(message.payload); break;
    case Message::Kind::tool_error: recorder_.add_tool_error("", message.payload); break;
    case Message::Kind::unusable: throw corpus::BadInput(message.payload);
    case Message::Kind::broken: throw std::runtime_error("every check fails: " + message.payload);
  }
}

void Job::finish_seed() {
  if (const std::optional<Seed> seed = std::exchange(current_seed_, std::nullopt))
    recorder_.add_checked_seed(*seed);
}

void Job::finish_worker() {
  const targets::process::Exit exit = *worker_->exit();
  const bool is_stuck = stuck_because_.has_value();
  const std::string cause = stuck_because_.value_or(worker_->describe_exit());
  std::optional<std::string> text = shared_.take_case_in_flight();
  forget_worker();
  if (exit.is_clean() && !text && !has_runs_left()) return;

  end_orphans_();
  ++recorder_.state().restarts;
  const bool from_outside = !is_stuck && is_from_outside(exit);
  if (text) {
    crash_ = {std::move(*text), is_stuck, cause, from_outside};
    start_task(std::make_unique<JobProcess>(scratch_ / "task",
                                            [&](const Channel& channel) {
                                              recheck(settings_, assignment_, crash_->text, shared_, channel);
                                            }),
               settings_.system.stuck_cpu_seconds);
    return;
  }
  if (!from_outside) note_own_death("a worker died outside any check: " + cause, "");
}

void Job::note_own_death(const std::string& message, std::string_view text) {
  recorder_.add_tool_error(message, text);
  const std::uint64_t cases = shared_.tally().cases;
  deaths_without_progress_ =
      std::exchange(cases_at_last_death_, cases) == cases ? deaths_without_progress_ + 1 : 0;
  if (deaths_without_progress_ >= kMaxDeathsWithoutProgress)
    throw std::runtime_error("no case can be checked: " + message);
}

void Job::finish_recheck(const std::optional<std::string>& death) {
  const WorkerCrash crash = *std::exchange(crash_, std::nullopt);
  if (crash.explained || crash.from_outside || task_stopped_) return;
  if (death) {
    // The target was in another process this time, so the fault is ours.
    note_own_death("emifuzz died in a check: " + (crash.stuck ? crash.cause : *death), crash.text);
    return;
  }
  const oracles::Failure failure{
      .kind = crash.stuck ? oracles::FailureKind::hang : oracles::FailureKind::crash,
      .source = crash.text,
      .repro = crash.text,
      .expected = "the worker goes on",
      .actual = "the worker ended: " + crash.cause,
      .signature = "worker: " + crash.cause};
  corpus::Finding finding =
      triage::new_finding(failure, recorder_.state().target, settings_.system.extension);
  finding.stage = corpus::Stage::flaky;
  finding.confirmation = {.reproduced = 0, .tries = 1};
  finding.title = failure.actual;
  recorder_.add_failure(std::move(finding));
}

void Job::finish_reduction(const std::optional<std::string>& death, double cpu_seconds) {
  corpus::Finding finding = *std::exchange(reduction_, std::nullopt);
  if (const std::optional<std::string> group = std::exchange(alike_group_, std::nullopt))
    return recorder_.add_alike(finding, *group, cpu_seconds);
  finding.reduction.cpu_seconds += cpu_seconds;
  if (!task_stopped_) {
    ++finding.reduction.attempts;
    if (death) recorder_.add_tool_error("emifuzz died in a reduction: " + *death, finding.evidence.source);
  }
  recorder_.add_reduction(finding, cpu_seconds);
}

}  // namespace emifuzz::fuzzer::campaign
