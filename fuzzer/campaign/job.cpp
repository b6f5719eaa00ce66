#include "fuzzer/campaign/job.h"

#include <algorithm>
#include <csignal>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "corpus/errors.h"
#include "corpus/formats.h"
#include "fuzzer/triage/records.h"

namespace emifuzz::fuzzer::campaign {
namespace {

/// A child that uses no CPU for this long is blocked for good. No verdict rests on it: the case is checked
/// again.
constexpr double kBlockedSeconds = 600;
/// Deaths in a row that are not the target's doing, with no case finished in between.
constexpr unsigned kMaxBarrenDeaths = 10;
/// An errand is killed this far past what it should use. It can stop only between two checks.
constexpr double kErrandGraceCpuSeconds = 120;

bool is_from_outside(const Exit& exit) {
  return exit.signal == SIGKILL || exit.signal == SIGTERM || exit.signal == SIGINT || exit.signal == SIGHUP;
}

}  // namespace

void Job::Watch::update(const Child& child, bool is_meant_to_idle) {
  const double before = usage.cpu_seconds;
  usage = usage_of(child.pid());
  // A long gap means that we were suspended, and the child may have been too.
  const double elapsed = std::min(wall_seconds() - last_look, 1.0);
  last_look = wall_seconds();
  idle_seconds = is_meant_to_idle || usage.cpu_seconds > before ? 0 : idle_seconds + elapsed;
}

bool Job::Watch::is_blocked() const { return idle_seconds > kBlockedSeconds; }

Job::Job(const Settings& settings, const corpus::Target& target, Assignment assignment, corpus::Path scratch,
         JobListener& listener)
    : settings_(settings),
      target_(target),
      assignment_(std::move(assignment)),
      scratch_(std::move(scratch)),
      listener_(listener),
      random_(assignment_.random_seed) {}

bool Job::has_runs_left() const {
  return worker_ || accident_ || !assignment_.runs || scoreboard_.cases_begun() < *assignment_.runs;
}

bool Job::is_bloated() const {
  return worker_start_bytes_ && worker_usage().resident_bytes > *worker_start_bytes_ + kMaxWorkerGrowthBytes;
}

std::vector<const Child*> Job::children() const {
  std::vector<const Child*> children;
  if (worker_) children.push_back(&*worker_);
  if (errand_) children.push_back(&*errand_);
  return children;
}

void Job::fuzz(const guidance::Pool& pool, const corpus::SeedTable& seeds) {
  if (parked_ && is_bloated()) {
    stop_worker();
    listener_.on_restart();
  }
  if (std::exchange(parked_, false)) {
    scoreboard_.resume();
    return;
  }
  scoreboard_.reset_for_new_child();
  worker_start_bytes_.reset();
  assignment_.random_seed = random_.next();
  worker_.emplace(scratch_ / "worker", [&](const Channel& channel) {
    campaign::fuzz(settings_, assignment_, pool, seeds, scoreboard_, channel);
  });
  worker_watch_ = {};
}

void Job::reduce(const corpus::Finding& finding, const corpus::Ledger& ledger, double cpu_seconds) {
  reduction_ = finding;
  start_errand(
      [&](const Channel& channel) {
        attempt_reduction(settings_, finding, ledger.groups, cpu_seconds, channel);
      },
      cpu_seconds);
}

void Job::start_errand(const std::function<void(const Channel&)>& work, double cpu_limit) {
  errand_.emplace(scratch_ / "errand", work);
  errand_watch_ = {};
  errand_cpu_limit_ = cpu_limit + kErrandGraceCpuSeconds;
  errand_stopped_ = false;
}

void Job::stop_worker() {
  if (!worker_) return;
  worker_->kill();
  for (const Message& message : worker_->receive()) handle(message);
  worker_.reset();
  worker_watch_ = {};
  parked_ = false;
  scoreboard_.reset_for_new_child();
  listener_.on_orphans();
}

void Job::stop_errand() {
  if (!errand_) return;
  errand_stopped_ = true;
  errand_->kill();
  poll_errand();
  scoreboard_.audit();
}

void Job::poll() {
  if (errand_) poll_errand();
  if (worker_) poll_worker();
  if (!scoreboard_.audit() && worker_) {
    listener_.on_notice("the target has overwritten a worker's memory; the worker is replaced");
    stop_worker();
    listener_.on_restart();
  }
}

void Job::poll_worker() {
  for (const Message& message : worker_->receive()) handle(message);
  if (worker_->exit()) {
    bury_worker();
    return;
  }
  // The CPU time is read first, so that it cannot belong to a later case.
  worker_watch_.update(*worker_, parked_);
  const Usage& usage = worker_watch_.usage;
  if (!worker_start_bytes_ && scoreboard_.busy_since()) worker_start_bytes_ = usage.resident_bytes;
  const double limit = settings_.system.stuck_cpu_seconds;
  if (usage.own_cpu_seconds - scoreboard_.busy_since().value_or(usage.own_cpu_seconds) > limit) {
    stuck_because_ = fmt::format("more than {} CPU-seconds on one case", limit);
  } else if (usage.resident_bytes > kMaxWorkerBytes) {
    stuck_because_ = fmt::format("more than {} GiB of memory", kMaxWorkerBytes >> 30);
  } else if (worker_watch_.is_blocked()) {
    stuck_because_ = fmt::format("blocked for {} seconds", kBlockedSeconds);
  }
  if (stuck_because_) worker_->kill();
}

void Job::poll_errand() {
  for (const Message& message : errand_->receive()) handle(message);
  if (!errand_->exit()) {
    errand_watch_.update(*errand_, /*is_meant_to_idle=*/false);
    const Usage& usage = errand_watch_.usage;
    if (usage.cpu_seconds > errand_cpu_limit_ || usage.resident_bytes > kMaxWorkerBytes ||
        errand_watch_.is_blocked())
      errand_->kill();
    return;
  }
  const Exit exit = *errand_->exit();
  errand_.reset();
  errand_watch_ = {};
  if (!exit.is_clean()) listener_.on_orphans();
  if (accident_) {
    finish_recheck(exit);
    if (!errand_stopped_) finish_seed();
  } else {
    finish_reduction(exit);
  }
}

void Job::handle(const Message& message) {
  switch (message.kind) {
    case Message::Kind::failure: {
      corpus::Finding finding = corpus::unpack(message.payload);
      const oracles::FailureKind kind = triage::failure_of(finding).kind;
      if (accident_ && (kind == oracles::FailureKind::crash || kind == oracles::FailureKind::hang))
        accident_->explained = true;
      listener_.on_failure(std::move(finding));
      break;
    }
    case Message::Kind::features: features_of_next_case_ = corpus::unpack_features(message.payload); break;
    case Message::Kind::new_case: listener_.on_new_case(message.payload, features_of_next_case_); break;
    case Message::Kind::seed_taken:
      seed_in_hand_ = std::move(assignment_.seeds.front());
      assignment_.seeds.pop_front();
      break;
    case Message::Kind::seed_checked: finish_seed(); break;
    case Message::Kind::seed_figures: listener_.on_seed_figures(corpus::unpack_seeds(message.payload)); break;
    case Message::Kind::parked: parked_ = true; break;
    case Message::Kind::reduced: {
      std::optional<corpus::Mark> mark = std::move(reduction_->mark);
      reduction_ = corpus::unpack(message.payload);
      reduction_->mark = std::move(mark);
      break;
    }
    case Message::Kind::notice: listener_.on_notice(message.payload); break;
    case Message::Kind::tool_error: listener_.on_tool_error("", message.payload); break;
    case Message::Kind::unusable: throw corpus::BadInput(message.payload);
    case Message::Kind::broken: throw std::runtime_error("every check fails: " + message.payload);
  }
}

void Job::finish_seed() {
  if (const std::optional<Seed> seed = std::exchange(seed_in_hand_, std::nullopt))
    listener_.on_seed_checked(*seed);
}

void Job::bury_worker() {
  const Exit exit = *worker_->exit();
  const std::optional<std::string> stuck_because = std::exchange(stuck_because_, std::nullopt);
  worker_.reset();
  worker_watch_ = {};
  parked_ = false;
  std::optional<std::string> text = scoreboard_.take_case_in_flight();
  scoreboard_.reset_for_new_child();
  if (exit.is_clean() && !text && !has_runs_left()) return;

  listener_.on_orphans();
  listener_.on_restart();
  const std::string cause = stuck_because.value_or(exit.describe());
  const bool from_outside = !stuck_because && is_from_outside(exit);
  if (text) {
    accident_ = {std::move(*text), stuck_because.has_value(), cause, from_outside};
    start_errand(
        [&](const Channel& channel) {
          recheck(settings_, assignment_, accident_->text, scoreboard_, channel);
        },
        settings_.system.stuck_cpu_seconds);
    return;
  }
  if (!from_outside) note_own_death("a worker died outside any check: " + cause, "");
}

void Job::note_own_death(const std::string& message, std::string_view text) {
  listener_.on_tool_error(message, text);
  const std::uint64_t cases = scoreboard_.tally().cases;
  barren_deaths_ = std::exchange(cases_at_last_death_, cases) == cases ? barren_deaths_ + 1 : 0;
  if (barren_deaths_ >= kMaxBarrenDeaths) throw std::runtime_error("no case can be checked: " + message);
}

void Job::finish_recheck(const Exit& exit) {
  const Accident accident = *std::exchange(accident_, std::nullopt);
  if (accident.explained || accident.from_outside || errand_stopped_) return;
  if (!exit.is_clean()) {
    // The target was in another process this time, so the fault is ours.
    note_own_death("emifuzz died in a check: " + (accident.stuck ? accident.cause : exit.describe()),
                   accident.text);
    return;
  }
  const oracles::Failure failure{
      .kind = accident.stuck ? oracles::FailureKind::hang : oracles::FailureKind::crash,
      .source = accident.text,
      .repro = accident.text,
      .expected = "the worker goes on",
      .actual = "the worker ended: " + accident.cause,
      .signature = "worker: " + accident.cause};
  corpus::Finding finding = triage::new_finding(failure, target_, settings_.system.extension);
  finding.stage = corpus::Stage::flaky;
  finding.confirmation = {.reproduced = 0, .tries = 1};
  finding.title = failure.actual;
  listener_.on_failure(std::move(finding));
}

void Job::finish_reduction(const Exit& exit) {
  corpus::Finding finding = *std::exchange(reduction_, std::nullopt);
  finding.reduction.cpu_seconds += exit.cpu_seconds;
  if (!errand_stopped_) {
    ++finding.reduction.attempts;
    if (!exit.is_clean())
      listener_.on_tool_error("emifuzz died in a reduction: " + exit.describe(), finding.evidence.source);
  }
  listener_.on_reduced(finding, exit.cpu_seconds);
}

}  // namespace emifuzz::fuzzer::campaign
