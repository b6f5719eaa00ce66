#include "fuzzer/campaign/supervisor.h"

#include <poll.h>

#include <algorithm>
#include <list>
#include <utility>

#include <fmt/core.h>

#include "corpus/built_in.h"
#include "corpus/campaign_folder.h"
#include "corpus/errors.h"
#include "corpus/timeline.h"
#include "fuzzer/campaign/budget.h"
#include "fuzzer/campaign/interrupt.h"
#include "fuzzer/campaign/job.h"
#include "fuzzer/campaign/scratch.h"
#include "fuzzer/campaign/self_test.h"
#include "fuzzer/campaign/walk.h"
#include "fuzzer/triage/queue.h"
#include "fuzzer/triage/records.h"

namespace emifuzz::fuzzer::campaign {
namespace {

constexpr int kPollMilliseconds = 100;
constexpr std::size_t kMaxRememberedImports = 200'000;
/// A target on which nothing has held after this many cases, seeds aside, is broken rather than buggy.
constexpr std::uint64_t kMaxCasesWithoutHolding = 20;

/// Is due once in every period.
class Timer {
 public:
  explicit Timer(double period_seconds) : period_(period_seconds), next_(wall_seconds() + period_seconds) {}

  bool is_due() {
    if (wall_seconds() < next_) return false;
    next_ = wall_seconds() + period_;
    return true;
  }

 private:
  double period_;
  double next_;
};

/// What the supervisor keeps of the domain.
struct Introduction {
  corpus::Target target;
  std::string coverage;
  std::vector<std::string> own_relations;
  std::optional<oracles::Configurations> configurations;
};

/// The domain is closed again before anything is forked, so that no child shares its files or processes.
Introduction introduce(const Settings& settings) {
  const oracles::Domain domain = settings.system.open(settings.domain);
  Introduction introduction{triage::target_of(domain), domain.checker->coverage(), domain.own_relations};
  if (const oracles::Configurations* configurations = domain.checker->configurations())
    introduction.configurations = *configurations;
  return introduction;
}

triage::Overview survey_and_warn(const corpus::Path& root, const Observer& observer) {
  triage::Overview overview = triage::survey(root);
  for (const std::string& error : overview.errors) observer.on_notice(error);
  return overview;
}

class Supervisor final : JobListener {
 public:
  Supervisor(const Settings& settings, const Introduction& introduction, const Observer& observer)
      : settings_(settings),
        observer_(observer),
        configurations_(introduction.configurations),
        folder_(settings.out, introduction.target),
        state_(folder_.state()),
        before_(state_),
        pool_(settings.out, introduction.coverage),
        triage_(survey_and_warn(settings.out, observer), folder_.ledger(), settings.known) {
    Scratch::remove_abandoned(state_.scratch);
    state_.scratch = scratch_.path();
    // A kill may have come between storing a failure and saving the count.
    state_.failures = std::max<std::uint64_t>(state_.failures, triage_.groups() + triage_.pending());
    state_.seed = settings.seed;
    state_.jobs = settings.jobs;
    state_.flag_sets = settings.domain.flag_sets;
    state_.relations = introduction.own_relations;
    for (const auto& relation : settings.system.relations)
      if (!settings.domain.spec && is_selected(relation, settings.domain))
        state_.relations.emplace_back(relation.name);
    state_.search = settings.search.names();
    state_.coverage = introduction.coverage;
    state_.walk = configurations_ ? walk_through(*configurations_, before_.walk) : corpus::Walk();
    folder_.save_state();
    create_jobs();
  }

  ~Supervisor() override {
    jobs_.clear();
    end_strays({});
    settings_.system.clean_up(settings_.domain);
  }

  corpus::Tally run() {
    observer_.on_start(state_, folder_.resumed());
    if (configurations_)
      for (const std::string& value : configurations_->left_out())
        observer_.on_notice("left out, as the target cannot take it: " + value);
    try {
      import_from_a_shard();
      while (!interrupted() && !limit_reached()) step();
      wrap_up();
      for (Job& job : jobs_) job.stop_errand();
    } catch (const std::exception&) {
      save_what_can_be_saved();
      throw;
    }
    save_for_the_last_time();
    return tally_of_this_run();
  }

 private:
  void create_jobs() {
    // A resumed campaign must not make the same cases again, though its seed is the same.
    mutators::Random random(settings_.seed ^ mutators::Random(before_.tally.cases).next());
    if (settings_.shard) random = mutators::Random(random.next() + settings_.shard->number);
    std::vector<Assignment> assignments(settings_.jobs);
    // A job keeps to the same seeds, as its worker remembers what the reference said of them.
    for (std::size_t index = 0; index < settings_.seeds.size(); ++index) {
      if (!is_unchecked(settings_.seeds[index])) continue;
      assignments[index % settings_.jobs].seeds.push_back({settings_.seeds[index], Seed::Origin::user});
      ++seeds_;
    }
    for (Seed& seed : settings_.only_seeds ? std::vector<Seed>() : other_unchecked_seeds())
      assignments[seeds_++ % settings_.jobs].seeds.push_back(std::move(seed));
    for (unsigned index = 0; index < settings_.jobs; ++index) {
      Assignment& assignment = assignments[index];
      assignment.random_seed = random.next();
      assignment.job = index;
      assignment.first_turn = before_.tally.cases + index;
      if (const auto runs = settings_.runs)
        assignment.runs = *runs / settings_.jobs + (index < *runs % settings_.jobs ? 1 : 0);
      jobs_.emplace_back(settings_, state_.target, std::move(assignment),
                         scratch_.path() / std::to_string(index), static_cast<JobListener&>(*this));
    }
  }

  /// One that was refused gets another try, since the options may have changed.
  bool is_unchecked(const oracles::Case& seed) {
    const auto figures = state_.seeds.find(seed.name);
    if (figures == state_.seeds.end()) return true;
    return !std::exchange(figures->second.refusal, "").empty() ||
           !folder_.ledger().seeds.contains(corpus::digest(seed.text));
  }

  std::vector<Seed> other_unchecked_seeds() {
    std::vector<Seed> seeds;
    std::set<std::string> seen = folder_.ledger().seeds;
    const auto add_once = [&](oracles::Case subject, Seed::Origin origin) {
      if (seen.insert(corpus::digest(subject.text)).second) seeds.push_back({std::move(subject), origin});
    };
    for (const std::string& name : pool_.store().names()) {
      std::optional<std::string> text =
          pool_.entries().contains(name) ? std::nullopt : pool_.store().text(name);
      if (!text) continue;
      oracles::Case subject{pool_.store().folder() / name, std::move(*text)};
      // A file under any other name is one that the user has put there.
      if (corpus::digest(subject.text) == name) {
        seeds.push_back({std::move(subject), Seed::Origin::corpus});
      } else {
        add_once(std::move(subject), Seed::Origin::user);
      }
    }
    const bool is_users = settings_.domain.spec || settings_.domain.has(oracles::Option::Role::data);
    for (const auto& [path, text] : corpus::built_in_seeds()) {
      if (!is_users && path.starts_with(fmt::format("{}/", settings_.system.name)) &&
          path.ends_with(settings_.system.extension))
        add_once({std::string(path), std::string(text)}, Seed::Origin::built_in);
    }
    return seeds;
  }

  [[nodiscard]] bool limit_reached() const {
    if (settings_.wall_seconds && wall_seconds() - started_ >= *settings_.wall_seconds) return true;
    if (settings_.cpu_seconds && run_cpu_seconds() >= *settings_.cpu_seconds) return true;
    return std::none_of(jobs_.begin(), jobs_.end(), [](const Job& job) { return job.has_runs_left(); });
  }

  /// Stops the workers, and lets triage go on for as long as the budget allows.
  void wrap_up() {
    wrapping_up_ = true;
    for (Job& job : jobs_) job.stop_worker();
    const double start = run_cpu_seconds();
    const double allowance = budget().wrap_up(start);
    const auto is_busy = [&] {
      return triage_.has_work(/*promising_only=*/true) ||
             std::any_of(jobs_.begin(), jobs_.end(), [](const Job& job) { return !job.is_free(); });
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
      update_state();
      require_sane_target();
      observer_.on_progress(progress());
      if (state_timer_.is_due()) {
        folder_.require_free_space();
        folder_.save_state();
      }
      if (import_timer_.is_due()) import_from_a_shard();
      if (ledger_timer_.is_due()) folder_.save_ledger();
    }
  }

  [[nodiscard]] Progress progress() const {
    Progress progress{state_, wall_seconds() - started_, triage_.groups(), triage_.pending(), wrapping_up_};
    const auto consider = [&](double used, const auto& limit) {
      if (limit)
        progress.done = std::clamp(used / static_cast<double>(*limit), progress.done.value_or(0), 1.0);
    };
    consider(progress.wall_seconds, settings_.wall_seconds);
    consider(run_cpu_seconds(), settings_.cpu_seconds);
    consider(static_cast<double>(state_.tally.cases - before_.tally.cases), settings_.runs);
    for (const Job& job : jobs_) {
      const char* activity = job.is_reducing()  ? "reducing"
                             : job.is_fuzzing() ? "fuzzing"
                             : job.is_free()    ? "idle"
                                                : "rechecking";
      progress.jobs.push_back({activity, job.cases_begun(), job.worker_usage().resident_bytes});
    }
    return progress;
  }

  /// One other shard at a time, so that the cost does not grow with their number. What it has imported comes
  /// along, so news still spreads quickly.
  void import_from_a_shard() {
    if (!settings_.shard) return;
    try {
      std::vector<corpus::Path> others =
          corpus::list_folder(corpus::shards_folder(settings_.shard->shared_folder));
      std::erase(others, settings_.out);
      if (others.empty()) return;
      const corpus::Path other =
          mutators::Random((settings_.shard->number << 32) + import_turns_++).pick(others);
      if (imported_.size() > kMaxRememberedImports) imported_.clear();
      if (corpus::is_campaign(other) && corpus::load_campaign(other).target.is_same_release(state_.target))
        pool_.import(other, imported_);
    } catch (const corpus::BadInput& error) {
      observer_.on_notice(fmt::format("not imported: {}", error.what()));
    }
  }

  void require_sane_target() const {
    const corpus::Tally tally = tally_of_this_run();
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
        job.reduce(*finding, folder_.ledger(), budget().slice(finding->reduction.attempts));
      } else if (!wrapping_up_ && job.has_runs_left()) {
        job.fuzz(pool_, state_.seeds);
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
    const auto reducing =
        std::count_if(jobs_.begin(), jobs_.end(), [](auto& job) { return job.is_reducing(); });
    return budget().allows_promising_work() && 2 * reducing < std::ssize(jobs_);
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

  void wait_for_children() const {
    std::vector<pollfd> pipes;
    for (const Job& job : jobs_)
      for (const Child* child : job.children()) pipes.push_back({.fd = child->pipe(), .events = POLLIN});
    if (!pipes.empty()) ::poll(pipes.data(), pipes.size(), kPollMilliseconds);
  }

  [[nodiscard]] double run_cpu_seconds() const {
    double seconds = cpu_seconds_so_far();
    for (const Job& job : jobs_) seconds += job.worker_usage().cpu_seconds + job.errand_usage().cpu_seconds;
    return seconds;
  }

  [[nodiscard]] double campaign_cpu_seconds() const { return before_.cpu_seconds + run_cpu_seconds(); }

  [[nodiscard]] Budget budget() const {
    Budget budget{campaign_cpu_seconds(), state_.triage_cpu_seconds, before_.tally.cases};
    for (const Job& job : jobs_) {
      budget.cases += job.cases_begun();
      if (job.is_reducing()) budget.triage_cpu_seconds += job.errand_usage().cpu_seconds;
    }
    return budget;
  }

  [[nodiscard]] corpus::Tally tally_of_this_run() const {
    corpus::Tally tally = own_errors_;
    for (const Job& job : jobs_) tally += job.tally();
    return tally;
  }

  void update_state() {
    state_.tally = before_.tally;
    state_.tally += tally_of_this_run();
    if (configurations_) advance(state_.walk, *configurations_, state_.tally.counters);
    state_.wall_seconds = before_.wall_seconds + wall_seconds() - started_;
    state_.cpu_seconds = campaign_cpu_seconds();
    state_.corpus_cases = pool_.entries().size();
    state_.features = pool_.covered().size();
    corpus::extend(folder_.ledger().timeline,
                   {state_.cpu_seconds, state_.tally.total().checks(), state_.features});
  }

  void save_for_the_last_time() {
    update_state();
    state_.scratch.clear();
    folder_.save_state();
    folder_.save_ledger();
  }

  void save_what_can_be_saved() {
    try {
      save_for_the_last_time();
    } catch (const corpus::WriteFailed& error) {
      observer_.on_notice(fmt::format("the last counts are lost: {}", error.what()));
    }
  }

  void file(const corpus::Finding& finding) {
    const triage::Filing filing = triage_.file(finding);
    // The saved counts must account for every group that the user has been told of.
    if (filing.as == triage::Filing::As::new_group) {
      update_state();
      folder_.save_state();
      folder_.save_ledger();
    }
    observer_.on_filed(finding, filing);
  }

  void on_failure(corpus::Finding finding) override {
    ++state_.failures;
    finding.cpu_seconds = campaign_cpu_seconds();
    if (finding.stage == corpus::Stage::pending) {
      triage_.admit(finding);
    } else {
      file(finding);
    }
  }

  void on_new_case(std::string_view text, const corpus::Features& features) override {
    if (pool_.offer(text, features)) state_.last_feature_cpu_seconds = campaign_cpu_seconds();
  }

  void on_seed_checked(const Seed& seed) override {
    const std::string digest = corpus::digest(seed.subject.text);
    // A worker that came back to such a seed would die again.
    if (!state_.seeds.contains(seed.subject.name) &&
        std::ranges::count(settings_.seeds, seed.subject.name, &oracles::Case::name) != 0)
      state_.seeds[seed.subject.name] = {.cases = 1, .failures = 1};
    if (seed.origin != Seed::Origin::corpus) {
      folder_.ledger().seeds.insert(digest);
    } else if (!pool_.entries().contains(digest)) {
      pool_.store().remove(digest);  // It comes back, with its features, if any of them is new.
    }
  }

  void on_seed_figures(const corpus::SeedTable& news) override {
    for (const auto& [name, figures] : news) {
      if (!figures.refusal.empty() && state_.seeds[name].refusal.empty())
        observer_.on_notice("seed not used: " + figures.refusal);
      state_.seeds[name] += figures;
    }
  }

  void on_reduced(const corpus::Finding& finding, double cpu_seconds) override {
    state_.triage_cpu_seconds += cpu_seconds;
    if (finding.stage == corpus::Stage::pending) {
      triage_.put_back(finding);
    } else {
      file(finding);
    }
  }

  void on_restart() override { ++state_.restarts; }

  void on_tool_error(const std::string& message, std::string_view text) override {
    const bool is_first = !message.empty() && !own_errors_.tool_errors.contains(message);
    if (!message.empty()) own_errors_.count_tool_error(message);
    if (const auto path = folder_.keep_tool_error(text, settings_.system.extension)) {
      observer_.on_notice(
          fmt::format("{}; the case is in {}", message.empty() ? "a check failed" : message, path->string()));
    } else if (is_first && own_errors_.tool_errors.contains(message)) {
      observer_.on_notice(message);
    }
  }

  void on_notice(const std::string& line) override { observer_.on_notice(line); }

  void on_orphans() override {
    std::set<pid_t> spared;
    for (const Job& job : jobs_)
      for (const Child* child : job.children()) spared.insert(child->pid());
    end_strays(spared);
  }

  const Settings& settings_;
  const Observer& observer_;
  const std::optional<oracles::Configurations>& configurations_;
  const double started_ = wall_seconds();
  corpus::CampaignFolder folder_;
  corpus::CampaignState& state_;
  /// The state as earlier runs left it.
  const corpus::CampaignState before_;
  guidance::Pool pool_;
  triage::TriageQueue triage_;
  /// After all that takes time to load, since a kill leaves it behind until its path is saved.
  Scratch scratch_;
  /// The failures of emifuzz that no scoreboard has.
  corpus::Tally own_errors_;
  std::list<Job> jobs_;
  std::size_t seeds_ = 0;
  bool wrapping_up_ = false;
  Timer progress_timer_{1};
  Timer state_timer_{2};
  Timer ledger_timer_{15};
  Timer import_timer_{10};
  std::size_t import_turns_ = 0;
  /// The cases of other shards that have been looked at.
  std::set<std::string> imported_;
};

}  // namespace

corpus::Tally run(const Settings& settings, const Observer& observer) {
  const Introduction introduction = introduce(settings);
  run_self_test(settings.system, settings.domain.for_one_case());
  catch_interrupts();
  adopt_orphans();
  return Supervisor(settings, introduction, observer).run();
}

}  // namespace emifuzz::fuzzer::campaign
