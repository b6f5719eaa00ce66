#include "fuzzer/campaign/worker.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include <fmt/core.h>
#include <llvm/Support/xxhash.h>

#include "corpus/campaign_folder.h"
#include "corpus/errors.h"
#include "corpus/formats.h"
#include "fuzzer/campaign/seed_rotation.h"
#include "fuzzer/campaign/usage.h"
#include "fuzzer/guidance/libfuzzer.h"
#include "fuzzer/guidance/yield.h"
#include "fuzzer/triage/backlog.h"
#include "fuzzer/triage/records.h"
#include "fuzzer/triage/reduce.h"
#include "fuzzer/triage/replay.h"
#include "targets/unavailable.h"

namespace emifuzz::fuzzer::campaign {
namespace {

using Kind = Message::Kind;

/// The share of cases that are generated afresh. The others are mutations of a corpus entry.
constexpr int kFreshCasePercent = 50;
/// The tries to come by a case within the system's limit of size.
constexpr int kMaxOverlongCases = 100;
constexpr Scoreboard::Streaks kHopelessStreaks = {.undecided = 100, .tool_errors = 20};
/// Between two looks at what other workers have added to the corpus.
constexpr double kImportPeriodSeconds = 10;
/// Between two looks at what has come of the campaign, which is saved about as often.
constexpr double kSteeringPeriodSeconds = 15;
constexpr double kProgressPeriodSeconds = 1;
/// Of a worker's time, for as long as any of the user's seeds is usable.
constexpr double kUserSeedShare = 0.5;
/// The built-in seeds wait for their share, so that a short run gets to generate cases too.
constexpr double kBuiltInSeedShare = 0.1;
constexpr double kFiguresPeriodSeconds = 0.2;

/// Checks cases and passes on all that comes of it.
class Checker {
 public:
  Checker(const Settings& settings, const Assignment& assignment, bool in_process, Scoreboard& scoreboard,
          const Channel& channel)
      : settings_(settings), first_turn_(assignment.first_turn), scoreboard_(scoreboard), channel_(channel) {
    oracles::DomainOptions options = settings.domain;
    options.in_process = in_process;
    options.watches_blocks = options.watches_blocks && in_process;
    domain_ = settings.system.open(options);
    target_ = triage::target_of(domain_);
  }

  [[nodiscard]] const oracles::Domain& domain() const { return domain_; }
  /// Lets the domain end its own children, so that their CPU time is counted.
  void close() { domain_ = {}; }

  [[nodiscard]] oracles::Case unnamed(std::string_view text) const {
    return {fmt::format("case{}", settings_.system.extension), std::string(text)};
  }

  /// The seed follows from the text and the turn, so a second look at a case that killed the worker repeats
  /// this check, and a later visit does not.
  oracles::Report check(const oracles::Case& subject) {
    oracles::Report report;
    const std::uint64_t turn = first_turn_ + ((scoreboard_.cases_begun() - 1) * settings_.jobs);
    try {
      report =
          domain_.checker->check(subject, {.effort = oracles::Effort::sample,
                                           .seed = (llvm::xxh3_64bits(subject.text) ^ settings_.seed) + turn,
                                           .turn = turn});
    } catch (const std::exception& error) {
      report.verdicts.push_back({oracles::Outcome::tool_error, "", error.what()});
    }
    for (const oracles::Failure& failure : report.failures)
      channel_.send(Kind::failure, pack(triage::new_finding(failure, target_, settings_.system.extension)));
    const Scoreboard::Streaks streaks = scoreboard_.end_case(report);

    if (const auto* error = triage::first_verdict(report, oracles::Outcome::tool_error)) {
      channel_.send(Kind::tool_error, subject.text);
      if (streaks.tool_errors >= kHopelessStreaks.tool_errors) channel_.send(Kind::broken, error->reason);
    }
    undecided_ = streaks.undecided;
    return report;
  }

  /// For a case of our own making: a user's seeds may all be unusable without the target being so.
  void give_up_if_hopeless(const oracles::Report& report) {
    if (undecided_ == 0) own_undecided_ = 0;
    if (undecided_ == 0 || ++own_undecided_ < kHopelessStreaks.undecided) return;
    const auto* verdict = triage::first_verdict(report, oracles::Outcome::inconclusive);
    channel_.send(Kind::unusable,
                  fmt::format("no check could be decided on {} cases in a row; the last: {}", own_undecided_,
                              report.refusal.value_or(verdict ? verdict->reason : "no relation applies")));
  }

 private:
  const Settings& settings_;
  std::uint64_t first_turn_;
  Scoreboard& scoreboard_;
  const Channel& channel_;
  oracles::Domain domain_;
  corpus::Target target_;
  unsigned undecided_ = 0;
  unsigned own_undecided_ = 0;
};

class Worker {
 public:
  Worker(const Settings& settings, const Assignment& assignment, const guidance::Pool& pool,
         const corpus::SeedTable& seeds, Scoreboard& scoreboard, const Channel& channel)
      : settings_(settings),
        assignment_(assignment),
        pool_(pool),
        scoreboard_(scoreboard),
        channel_(channel),
        checker_(settings, assignment, /*in_process=*/true, scoreboard, channel),
        random_(assignment.random_seed),
        covered_(pool.covered()),
        rotation_(settings.seeds, seeds, assignment.job, settings.jobs,
                  /*goes_by_cases=*/settings.runs.has_value()) {
    for (const auto& [name, entry] : pool.entries()) known_names_.insert(name);
  }

  [[noreturn]] void run() {
    steer();
    check_due_seeds();
    if (settings_.only_seeds) work_on_seeds();
    guidance::run_libfuzzer(
        {.mutate = [this](std::string_view entry, std::string_view other) { return next_case(entry, other); },
         .test = [this](std::string_view text) { return test(text); },
         .max_bytes = settings_.system.max_case_bytes,
         .seed = random_.next()},
        pool_);
  }

 private:
  /// A case that libFuzzer has yet to hear of, though its features are known.
  struct Import {
    std::string text;
    corpus::Features features;
  };

  void steer() {
    next_steering_ = wall_seconds() + kSteeringPeriodSeconds;
    // When triage gets to a failure depends on the clock, and a seed must repeat a run of so many cases.
    if (settings_.search.yield && !settings_.runs) {
      try {
        scoreboard_.note_emphasis(guidance::emphasis_by_yield(corpus::load_campaign(settings_.out).tally,
                                                              corpus::load_ledger(settings_.out).groups));
      } catch (const corpus::BadInput&) {
        // The supervisor writes these files anew in a moment. Until then the last emphasis stands.
      }
    }
    checker_.domain().generator->steer(
        {scoreboard_.emphasis(), settings_.search.diversity,
         [this](std::uint32_t feature) { return covered_.contains(feature); }});
  }

  void between_cases() {
    if (assignment_.runs && scoreboard_.cases_begun() >= *assignment_.runs) {
      send_figures();
      checker_.close();
      _exit(EXIT_SUCCESS);
    }
    if (scoreboard_.take_pause_request()) {
      channel_.send(Kind::parked);
      scoreboard_.wait_for_resume();
    }
  }

  /// What this worker has spent. A run of so many cases counts those, as a seed must repeat it.
  [[nodiscard]] double spent() const { return settings_.runs ? cases_ : cpu_seconds_so_far() - started_; }

  void check_due_seeds() {
    for (; seeds_taken_ < assignment_.seeds.size(); ++seeds_taken_) {
      const Seed& seed = assignment_.seeds[seeds_taken_];
      const bool is_built_in = seed.origin == Seed::Origin::built_in;
      const double before = spent();
      if (is_built_in && !settings_.runs && spent_on_built_in_ > kBuiltInSeedShare * before) return;
      between_cases();
      channel_.send(Kind::seed_taken);
      if (SeedRotation::Entry* entry =
              seed.origin == Seed::Origin::user ? rotation_.find(seed.subject) : nullptr) {
        visit(*entry, /*is_first=*/true);
        send_figures();
      } else if (const oracles::Report report = check_and_keep(seed.subject);
                 report.refusal && seed.origin == Seed::Origin::user) {
        channel_.send(Kind::notice, "seed not used: " + *report.refusal);
      }
      channel_.send(Kind::seed_checked);
      if (is_built_in) spent_on_built_in_ += spent() - before;
    }
  }

  oracles::Report check_and_keep(const oracles::Case& subject) {
    ++cases_;
    scoreboard_.begin_case(subject.text);
    oracles::Report report = checker_.check(subject);
    const std::string& kept = fits(report.covering_case) ? report.covering_case : subject.text;
    const bool is_known = known_names_.contains(corpus::digest(kept));
    if (!is_known && fits(kept) && keep_if_new(kept, report) && !settings_.only_seeds)
      imports_.push_back({kept, std::move(report.features)});
    return report;
  }

  /// Checks one of the user's seeds, or on a later visit whatever the domain makes of it.
  void visit(SeedRotation::Entry& entry, bool is_first) {
    const double spent_before = spent();
    const double cpu_before = cpu_seconds_so_far();
    oracles::Report report;
    try {
      if (!entry.loaded) entry.loaded = checker_.domain().checker->load(*entry.file);
    } catch (const targets::Unavailable& error) {
      report.refusal = error.what();
      scoreboard_.begin_case(entry.file->text);
      scoreboard_.end_case(report);
    }
    if (const std::optional<oracles::Case>& seed = entry.loaded)
      report = check_and_keep(
          is_first ? *seed
                   : oracles::Case{seed->name, checker_.domain().generator->revisit(seed->text, random_)});
    rotation_.record(entry, report, cpu_seconds_so_far() - cpu_before, is_first || !entry.loaded);
    spent_on_user_seeds_ += spent() - spent_before;
    if (!entry.figures.refusal.empty() || wall_seconds() >= next_figures_) send_figures();
  }

  /// False if no seed is left to come back to.
  bool revisit_a_seed() {
    SeedRotation::Entry* entry = rotation_.next(/*takes_failing=*/settings_.only_seeds);
    if (entry == nullptr) return false;
    between_cases();
    visit(*entry, /*is_first=*/entry->figures.cases == 0);
    return true;
  }

  [[noreturn]] void work_on_seeds() {
    while (revisit_a_seed())
      if (wall_seconds() >= next_steering_) steer();
    // Another job's seeds may still be usable.
    rotation_ = SeedRotation(settings_.seeds, {}, 0, 1, settings_.runs.has_value());
    while (settings_.jobs > 1 && revisit_a_seed())
      if (wall_seconds() >= next_steering_) steer();
    channel_.send(Kind::unusable, "none of the seeds can be used");
    _exit(EXIT_FAILURE);
  }

  void send_figures() {
    next_figures_ = wall_seconds() + kFiguresPeriodSeconds;
    if (const corpus::SeedTable news = rotation_.take_news(); !news.empty())
      channel_.send(Kind::seed_figures, corpus::pack(news));
  }

  [[nodiscard]] bool fits(std::string_view text) const {
    return !text.empty() && text.size() <= settings_.system.max_case_bytes;
  }

  std::string draw_case(std::string_view entry, std::string_view other) {
    oracles::CaseGenerator& generator = *checker_.domain().generator;
    if (!settings_.search.feedback || random_.percent(kFreshCasePercent)) return generator.generate(random_);
    return settings_.search.crossover && !other.empty() ? generator.cross(entry, other, random_)
                                                        : generator.mutate(entry, random_);
  }

  std::string next_case(std::string_view entry, std::string_view other) {
    check_due_seeds();
    for (bool has_seeds = !settings_.seeds.empty();
         has_seeds && spent_on_user_seeds_ < kUserSeedShare * spent();)
      has_seeds = revisit_a_seed();
    between_cases();
    if (wall_seconds() >= next_steering_) steer();
    if ((settings_.jobs > 1 || settings_.shard) && wall_seconds() >= next_import_) find_imports();
    if (!imports_.empty()) return imports_.front().text;
    for (int tries = 0; tries < kMaxOverlongCases; ++tries) {
      if (std::string text = draw_case(entry, other); fits(text)) return text;
    }
    throw std::runtime_error("the generator makes no case within the limit of size");
  }

  corpus::Features test(std::string_view text) {
    if (!imports_.empty()) {
      corpus::Features features = std::move(imports_.front().features);
      imports_.pop_front();
      return features;
    }
    ++cases_;
    scoreboard_.begin_case(text);
    oracles::Report report = checker_.check(checker_.unnamed(text));
    checker_.give_up_if_hopeless(report);
    if (!fits(report.covering_case))
      return keep_if_new(text, report) ? std::move(report.features) : corpus::Features();
    if (keep_if_new(report.covering_case, report))
      imports_.push_back({std::move(report.covering_case), std::move(report.features)});
    return {};
  }

  bool keep_if_new(std::string_view text, const oracles::Report& report) {
    // The mutations of a failing case would mostly find its bug again. A covering case has no failing part.
    if (report.refusal || (!report.failures.empty() && text != report.covering_case) ||
        !covered_.add(report.features))
      return false;
    known_names_.insert(corpus::digest(text));
    channel_.send(Kind::features, corpus::pack(report.features));
    channel_.send(Kind::new_case, text);
    return true;
  }

  void find_imports() {
    next_import_ = wall_seconds() + kImportPeriodSeconds;
    const corpus::CaseStore& store = pool_.store();
    for (const std::string& name : store.names()) {
      if (known_names_.contains(name)) continue;
      std::optional<corpus::Features> features = store.features(name);
      if (!features) continue;
      known_names_.insert(name);
      if (std::optional<std::string> text = store.text(name); text && fits(*text) && covered_.add(*features))
        imports_.push_back({std::move(*text), std::move(*features)});
    }
  }

  const Settings& settings_;
  const Assignment& assignment_;
  const guidance::Pool& pool_;
  Scoreboard& scoreboard_;
  const Channel& channel_;
  Checker checker_;
  mutators::Random random_;
  guidance::FeatureSet covered_;
  SeedRotation rotation_;
  /// Of those in the assignment.
  std::size_t seeds_taken_ = 0;
  double started_ = cpu_seconds_so_far();
  double cases_ = 0;
  double spent_on_user_seeds_ = 0;
  double spent_on_built_in_ = 0;
  double next_figures_ = 0;
  std::set<std::string> known_names_;
  std::deque<Import> imports_;
  double next_steering_ = 0;
  double next_import_ = wall_seconds() + kImportPeriodSeconds;
};

}  // namespace

void fuzz(const Settings& settings, const Assignment& assignment, const guidance::Pool& pool,
          const corpus::SeedTable& seeds, Scoreboard& scoreboard, const Channel& channel) {
  Worker(settings, assignment, pool, seeds, scoreboard, channel).run();
}

void recheck(const Settings& settings, const Assignment& assignment, std::string_view text,
             Scoreboard& scoreboard, const Channel& channel) {
  Checker checker(settings, assignment, /*in_process=*/false, scoreboard, channel);
  checker.domain().generator->steer({scoreboard.emphasis()});
  checker.check(checker.unnamed(text));
}

void attempt_reduction(const Settings& settings, const corpus::Finding& finding,
                       const std::map<std::string, corpus::GroupRecord>& groups, double cpu_seconds,
                       const Channel& channel) {
  // A finding records all of its target but the server, whose name may hold a password.
  oracles::DomainOptions given;
  if (const oracles::Option* server = settings.system.option_for(oracles::Option::Role::server))
    given.arguments = settings.domain.all(*server);
  const oracles::Domain domain = settings.system.open(
      triage::replay_options(settings.system, finding.target, finding.evidence.flags, given));
  double next_progress = wall_seconds() + kProgressPeriodSeconds;
  const auto send_progress = [&](const corpus::Finding& so_far) {
    if (wall_seconds() < next_progress) return;
    next_progress = wall_seconds() + kProgressPeriodSeconds;
    channel.send(Kind::reduced, pack(so_far));
  };
  const corpus::Finding result =
      triage::reduce(domain, finding,
                     {.should_stop = [&] { return cpu_seconds_so_far() > cpu_seconds; },
                      .last_attempt = finding.reduction.attempts + 1 >= triage::Backlog::kMaxAttempts,
                      .on_progress = send_progress,
                      .wants_suspects =
                          [&](const std::string& group) {
                            return settings.domain.watches_blocks && !groups.contains(group);
                          }});
  channel.send(Kind::reduced, pack(result));
}

}  // namespace emifuzz::fuzzer::campaign
