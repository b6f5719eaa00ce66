#include <algorithm>
#include <atomic>

#include <fmt/core.h>

#include "oracles/c/check/bundle.h"
#include "oracles/c/check/driver.h"
#include "targets/cc/training.h"

namespace emifuzz::oracles::c {
namespace {

using State = Screened::State;

/// Up to this size, starting the tools costs more than compiling does, and variants share a file.
constexpr std::size_t kLongestBundled = 8000;
constexpr std::size_t kBundleBytes = 128'000;
constexpr std::size_t kLargestBundle = 72;
constexpr std::size_t kUnbundledPerRound = 16;
constexpr std::size_t kUsualPerSource = 3;

/// What the variants must do under one set of flags.
struct Baseline {
  Words flags;
  Behaviour behaviour;
};

bool is_split(const Side& side) { return side.text.find(lang::kBeginFile) != std::string::npos; }

class ProgramDriver : public Driver {
 public:
  explicit ProgramDriver(const Request& request)
      : request_(request),
        project_(request.parsed.project),
        is_sample_(request.options.effort == Effort::sample),
        random_(request.options.seed),
        baselines_(request.flag_sets.size()),
        can_bundle_(project_.is_one_file() && project_.text().size() <= kLongestBundled) {}

  std::optional<Refusal> validate(const Workbench& bench, Report& /*report*/) override {
    reference_ = c::validate(bench, request_.parsed, is_sample_ ? Patience::short_runs : Patience::long_runs);
    return reference_->refusal;
  }

  [[nodiscard]] std::size_t usual_variants() const override {
    const std::size_t most = is_sample_ ? 24 : 68;
    const std::size_t least =
        is_sample_ ? 4 : std::max<std::size_t>(16, kUsualPerSource * project_.sources.size());
    return std::max(least,
                    project_.is_one_file() ? std::min(most, most * 2000 / (project_.text().size() + 1)) : 0);
  }

  Round derive(const Workbench& bench, std::size_t most) override {
    sides_ = {{.text = project_.text()}};
    Round round;
    if (++rounds_ == 1) {
      for (std::size_t set = 0; set < baselines_.size(); ++set)
        round.batches.push_back({set, request_.flag_sets[set], {0}});
      return round;
    }
    // After a failure, further variants would mostly show the same bug again.
    if (has_failed_ || request_.options.effort == Effort::as_written) return round;
    if (!planner_) planner_.emplace(bench, request_.parsed, reference_->profiles, random_, first_chain());
    const std::size_t per_round = can_bundle_
                                      ? std::min(kLargestBundle, kBundleBytes / (project_.text().size() + 1))
                                      : kUnbundledPerRound;
    std::ranges::move(planner_->next(std::min(most, per_round)), std::back_inserter(sides_));
    round.variants = sides_.size() - 1;
    chosen_set_ = random_.below(baselines_.size());
    add_variant_batches(round);
    if (rounds_ == 2) add_special_builds(bench.setup, round);
    return round;
  }

  Screening screen(const Workbench& bench, const Batch& batch) override {
    Screening screening;
    const std::set<std::size_t> agreeing = run_bundled(bench, batch);
    for (const std::size_t side : batch.sides) {
      if (agreeing.contains(side)) {
        screening.results.push_back({side, State::agrees, sides_[side].relation()});
      } else if (rounds_ == 1 || !agreeing.empty() || !request_.should_stop()) {
        screening.results.push_back(screen_alone(bench, batch, side, screening));
      }
    }
    return screening;
  }

  [[nodiscard]] std::size_t origin_of(std::size_t /*side*/) const override { return 0; }

  Judgement confirm(const Workbench& bench, const Mismatch& mismatch) override {
    Judgement judgement =
        judge(bench, project_, sides_[mismatch.screened.side], mismatch.batches.front()->flags);
    has_failed_ |= judgement.failure && (rounds_ > 1 || bench.setup.judges_source);
    const std::optional<Explanation>& explanation = judgement.explanation;
    if (rounds_ > 1 || (judgement.verdict.outcome != Outcome::holds && !explanation)) return judgement;
    // The source is not wrong, so its variants must do what this compiler made of it.
    for (const Batch* batch : mismatch.batches)
      if (!explanation || judgement.expected.exited())
        baselines_[batch->set] = {concatenate(batch->flags, explanation ? explanation->cure : Words{}),
                                  judgement.expected};
    if (explanation && std::ranges::count(explanations_, explanation->reason, &Explanation::reason) == 0)
      explanations_.push_back(*explanation);
    return judgement;
  }

  void conclude(Report& report) override {
    note_coverage(report);
    note_endings(report);
    if (!reference_->was_checked_for_unset_values)
      report.notes.emplace_back("MSan was not used, so a read of unset memory may go unnoticed");
    for (const Explanation& explanation : explanations_) {
      const std::string place =
          explanation.location.line == 0 ? "" : message_at(request_.name, explanation.location, "");
      if (explanation.is_order && !has_failed_)
        report.refusal = message_at(request_.name, explanation.location, explanation.reason);
      report.notes.push_back(fmt::format(
          "{}{}; so the variants were {}", place, explanation.reason,
          explanation.cure.empty() ? "compared with this compiler's own build of the source"
                                   : "built with " + targets::process::shell_line(explanation.cure)));
    }
  }

 private:
  /// A campaign comes back to a seed, and need not pay for a chain each time.
  [[nodiscard]] std::optional<std::size_t> first_chain() {
    if (is_sample_) return random_.percent(20) ? std::optional<std::size_t>(0) : std::nullopt;
    return can_bundle_ ? 0 : kUnbundledPerRound;
  }

  void add_variant_batches(Round& round) const {
    const std::size_t sets =
        std::ranges::count_if(baselines_, [](const auto& baseline) { return baseline.has_value(); });
    if (sets == 0) return;
    // With fewer sets of flags than jobs, each set is shared out.
    const std::size_t shares = std::min(round.variants, (request_.options.jobs + sets - 1) / sets);
    for (std::size_t set = 0; set < baselines_.size(); ++set) {
      for (std::size_t share = 0; share < shares && baselines_[set]; ++share) {
        Batch& batch = round.batches.emplace_back(Batch{set, baselines_[set]->flags});
        for (std::size_t side = 1 + share; side < sides_.size(); side += shares)
          // A second file costs as much as several variants of a short program.
          if (!can_bundle_ || set == chosen_set_ || !is_split(sides_[side])) batch.sides.push_back(side);
      }
    }
  }

  /// A profile-guided build of the source, and a link-time optimised one of a variant in two files. Each
  /// costs as much as a dozen variants of a short program, so the seed chooses one set of flags for it.
  void add_special_builds(const Setup& setup, Round& round) {
    std::vector<std::size_t> sets;
    for (std::size_t set = 0; set < baselines_.size(); ++set)
      if (baselines_[set] && cc::optimises(baselines_[set]->flags) &&
          std::ranges::count(baselines_[set]->flags, cc::kProfileUse) == 0)
        sets.push_back(set);
    if (sets.empty()) return;
    const auto add = [&](std::size_t side, std::string_view flag) {
      const std::size_t set = random_.pick(sets);
      round.batches.push_back({set, concatenate(baselines_[set]->flags, {std::string(flag)}), {side}});
    };
    if (setup.judges_profile) add(0, cc::kProfileUse);
    const auto split = std::ranges::find_if(sides_ | std::views::drop(1), is_split);
    if (split != sides_.end() && project_.is_one_file() && setup.has_extensions())
      add(static_cast<std::size_t>(split - sides_.begin()), "-flto");
  }

  /// The sides that behave as they must when they share a file. The source goes along as a control: if it
  /// behaves otherwise there, this program cannot share one.
  std::set<std::size_t> run_bundled(const Workbench& bench, const Batch& batch) {
    if (!can_bundle_ || batch.sides.size() < 3) return {};
    std::vector<std::size_t> sides = batch.sides;
    // Inlining and the like treat `main` specially, so one variant is built alone under one set of flags.
    if (!is_sample_ && batch.set == chosen_set_) sides.pop_back();
    Bundle bundle{project_, {}, request_.parsed.first().own_names};
    for (const std::size_t side : sides) bundle.texts.push_back(sides_[side].text);
    bundle.texts.push_back(project_.text());
    const Behaviours behaviours = run_on_target(bench, bundle, batch.flags, reference_->run_seconds);
    if (!behaviours || behaviours->back() != baselines_[batch.set]->behaviour) {
      can_bundle_ = false;
      return {};
    }
    std::set<std::size_t> agreeing;
    for (std::size_t index = 0; index < sides.size(); ++index)
      if ((*behaviours)[index] == behaviours->back()) agreeing.insert(sides[index]);
    return agreeing;
  }

  Screened screen_alone(const Workbench& bench, const Batch& batch, std::size_t index, Screening& screening) {
    const Side& side = sides_[index];
    const Project project = side.within(project_);
    const bool is_source = rounds_ == 1;
    const bool is_special = !is_source && batch.flags != baselines_[batch.set]->flags;
    if (side.source != 0)
      if (const auto code = bench.code_of(project_.sources[side.source], batch.flags))
        seen_.add(batch.flags, side.source, *code);
    bool is_new = true;
    const WantsLink wants_link = [&](std::uint64_t code) {
      is_new = seen_.add(batch.flags, side.source, code) || is_source;
      return is_new;
    };
    const cc::Build build =
        bench.build(project, {.flags = batch.flags, .wants_features = is_source && is_sample_},
                    is_special ? nullptr : wants_link);
    std::ranges::copy(build.features, std::back_inserter(screening.features));

    Screened result{index, State::duplicate, relation_of(side, batch.flags), build.message};
    // A compiler need not support a further flag, so only a crash or a wrong result counts against it.
    if (is_special && build.status == cc::BuildStatus::rejected)
      return {index, State::undecided, result.relation,
              "the compiler cannot build with " + batch.flags.back()};
    if (!build.ok()) {
      result.state = state_of_failed(build, screening);
      result.actual.output = build.message;
    } else if (is_new) {
      result.actual = bench.run(project, reference_->run_seconds);
      const bool agrees =
          result.actual == (is_source ? reference_->behaviour : baselines_[batch.set]->behaviour);
      result.state = agrees ? State::agrees : State::differs;
      if (agrees && is_source) baselines_[batch.set] = {batch.flags, result.actual};
    }
    return result;
  }

  void note_coverage(Report& report) const {
    std::uint64_t statements = 0;
    std::uint64_t ran = 0;
    for (std::size_t source = 0; source < reference_->profiles.size(); ++source) {
      const lang::Program& program = *request_.parsed.programs[source];
      const lang::Profile& profile = reference_->profiles[source];
      const std::vector<lang::NodeId> functions = compiled_functions(program);
      for (const lang::NodeId function : functions) {
        for (auto probe = profile.reached.lower_bound(function);
             probe != profile.reached.lower_bound(program[function].end); ++probe) {
          if (!program[probe->first].is_statement || program[probe->first].kind == lang::Kind::block)
            continue;
          ++statements;
          ran += probe->second ? 1 : 0;
        }
      }
    }
    report.counters["statements"] = statements;
    report.counters["statements.ran"] = ran;
    report.notes.push_back(statements == 0 ? "it is not known which statements ran, so none was pruned"
                                           : fmt::format("statements that ran: {} of {} ({}%)", ran,
                                                         statements, 100 * ran / statements));
  }

  /// All but the static functions that nothing names, of which headers bring many.
  static std::vector<lang::NodeId> compiled_functions(const lang::Program& program) {
    std::vector<bool> is_named(program.symbols.size());
    for (const lang::Node& node : program.nodes)
      if (node.kind == lang::Kind::reference && node.symbol != lang::kNone) is_named[node.symbol] = true;
    std::vector<lang::NodeId> functions = program.functions();
    std::erase_if(functions, [&](lang::NodeId function) {
      return !is_named[program[function].symbol] && !program.symbols[program[function].symbol].is_external;
    });
    return functions;
  }

  void note_endings(Report& report) const {
    const std::vector<int>& statuses = reference_->exit_statuses;
    const auto subject = [&](std::size_t run) {
      return project_.runs.size() > 1 ? fmt::format("run {}", run + 1) : "the program";
    };
    for (std::size_t run = 0; run < statuses.size(); ++run)
      if (statuses[run] != 0)
        report.notes.push_back(fmt::format("{} exits with status {}", subject(run), statuses[run]));
    if (!reference_->behaviour.exited())
      report.notes.push_back(
          fmt::format("{} is killed by signal {}", subject(statuses.size()), reference_->behaviour.code));
  }

  const Request& request_;
  const Project& project_;
  bool is_sample_;
  mutators::Random random_;
  std::shared_ptr<const ReferenceResult> reference_;
  /// By set of flags; unset where the source went wrong or did not build.
  std::vector<std::optional<Baseline>> baselines_;
  std::atomic<bool> can_bundle_;
  std::optional<Planner> planner_;
  std::size_t rounds_ = 0;
  /// Of the current round. The first is the source.
  std::vector<Side> sides_;
  /// The set of flags that gets this round's dearer builds.
  std::size_t chosen_set_ = 0;
  SeenCode seen_;
  std::vector<Explanation> explanations_;
  bool has_failed_ = false;
};

}  // namespace

std::unique_ptr<Driver> program_driver(const Request& request) {
  return std::make_unique<ProgramDriver>(request);
}

}  // namespace emifuzz::oracles::c
