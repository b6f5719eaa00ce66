#include <algorithm>
#include <atomic>

#include <fmt/format.h>

#include "oracles/c/bundle.h"
#include "oracles/c/check/driver.h"

namespace emifuzz::oracles::c {
namespace {

/// Up to this size, starting the tools costs more than compiling does, and variants share a file.
constexpr std::size_t kLongestBundled = 8000;
constexpr std::size_t kBundleBytes = 128'000;
constexpr std::size_t kLargestBundle = 72;
constexpr std::size_t kUnbundledPerRound = 16;
constexpr std::size_t kUsualPerSource = 3;

/// A `Baseline` holds what the variants must do under one set of flags.
struct Baseline {
  Words flags;
  Behaviour behaviour;
};

bool is_split(const Side& side) { return lang::has_second_file(side.text); }

class ProgramDriver : public Driver {
 public:
  using Driver::Driver;

  std::optional<Refusal> validate(const Executor& executor, Report& /*report*/) override {
    reference_ =
        c::validate(executor, request_.parsed, is_sample_ ? TimeLimit::sanitized : TimeLimit::optimised);
    // A reproducer holds all the data that its failure needs.
    if (reference_->refusal || request_.options.effort != Effort::exhaustive) return reference_->refusal;
    return find_forgotten_data(request_.name, *reference_);
  }

  [[nodiscard]] std::size_t usual_variants() const override {
    const std::size_t most = is_sample_ ? 24 : 68;
    const std::size_t least =
        is_sample_ ? 4 : std::max<std::size_t>(16, kUsualPerSource * project_.sources.size());
    return std::max(least,
                    project_.is_one_file() ? std::min(most, most * 2000 / (project_.text().size() + 1)) : 0);
  }

  Round derive(const Executor& executor, std::size_t most) override {
    sides_ = {{.text = project_.text()}};
    Round round;
    if (++rounds_ == 1) {
      for (std::size_t set = 0; set < baselines_.size(); ++set)
        round.batches.push_back({set, request_.flag_sets[set], {0}});
      return round;
    }
    // After a failure, further variants would mostly show the same bug again.
    if (has_failed_ || request_.options.effort == Effort::as_written) return round;
    if (!variants_)
      variants_.emplace(executor, request_.parsed, reference_->profiles, random_, first_chain());
    const std::size_t per_round = can_bundle_
                                      ? std::min(kLargestBundle, kBundleBytes / (project_.text().size() + 1))
                                      : kUnbundledPerRound;
    std::ranges::move(variants_->next(std::min(most, per_round)), std::back_inserter(sides_));
    round.variants = sides_.size() - 1;
    chosen_set_ = random_.below(baselines_.size());
    add_variant_batches(round);
    if (rounds_ == 2) add_special_builds(executor.setup, round);
    return round;
  }

  Screening screen(const Executor& executor, const Batch& batch) override {
    Screening screening;
    const std::set<std::size_t> agreeing = run_bundled(executor, batch);
    for (const std::size_t side : batch.sides) {
      if (agreeing.contains(side)) {
        screening.results.push_back({side, State::agrees, sides_[side].relation()});
      } else if (rounds_ == 1 || !agreeing.empty() || !request_.should_stop()) {
        screening.results.push_back(screen_alone(executor, batch, side, screening));
      }
    }
    return screening;
  }

  [[nodiscard]] std::size_t origin_of(std::size_t /*side*/) const override { return 0; }

  Confirmation confirm(const Executor& executor, const Mismatch& mismatch) override {
    Confirmation confirmation =
        judge(executor, project_, sides_[mismatch.screened.side], mismatch.batches.front()->flags);
    has_failed_ |= confirmation.failure && (rounds_ > 1 || executor.setup.judges_source);
    const std::optional<Explanation>& explanation = confirmation.explanation;
    if (rounds_ > 1 || (confirmation.verdict.outcome != Outcome::holds && !explanation)) return confirmation;
    // The source is not wrong, so its variants must do what this compiler made of it.
    for (const Batch* batch : mismatch.batches)
      if (!explanation || confirmation.expected.exited())
        baselines_[batch->set] = {concatenate(batch->flags, explanation ? explanation->fix : Words{}),
                                  confirmation.expected};
    if (explanation && std::ranges::count(explanations_, explanation->reason, &Explanation::reason) == 0)
      explanations_.push_back(*explanation);
    return confirmation;
  }

  void conclude(Report& report) override {
    add_reference_notes(request_.parsed, *reference_, report);
    for (const Explanation& explanation : explanations_) {
      const std::string place =
          explanation.location.line == 0 ? "" : message_at(request_.name, explanation.location, "");
      if (explanation.is_order && !has_failed_)
        report.refusal = message_at(request_.name, explanation.location, explanation.reason);
      report.notes.push_back(fmt::format("{}{}; so the variants were {}", place, explanation.reason,
                                         explanation.fix.empty()
                                             ? "compared with this compiler's own build of the source"
                                             : "built with " + shell_line(explanation.fix)));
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

  /// Adds a profile-guided build of the source, and a link-time optimised one of a variant in two files. Each
  /// costs as much as a dozen variants of a short program, so the seed chooses one set of flags for it.
  void add_special_builds(const Setup& setup, Round& round) {
    std::vector<std::size_t> sets;
    for (std::size_t set = 0; set < baselines_.size(); ++set)
      if (baselines_[set] && cc::optimises(baselines_[set]->flags) &&
          !cc::is_profile_guided(baselines_[set]->flags))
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

  /// Returns the sides that behave as they must when they share a file. The source goes along as a control:
  /// if it behaves otherwise there, this program cannot share one.
  std::set<std::size_t> run_bundled(const Executor& executor, const Batch& batch) {
    if (!can_bundle_ || batch.sides.size() < 3) return {};
    std::vector<std::size_t> sides = batch.sides;
    // Inlining and the like treat `main` specially, so one variant is built alone under one set of flags.
    if (!is_sample_ && batch.set == chosen_set_) sides.pop_back();
    Bundle bundle{project_, {}, request_.parsed.first().own_names};
    for (const std::size_t side : sides) bundle.texts.push_back(sides_[side].text);
    bundle.texts.push_back(project_.text());
    const Behaviours behaviours = run_on_target(executor, bundle, batch.flags, reference_->run_seconds);
    if (!behaviours || behaviours->back() != baselines_[batch.set]->behaviour) {
      can_bundle_ = false;
      return {};
    }
    std::set<std::size_t> agreeing;
    for (std::size_t index = 0; index < sides.size(); ++index)
      if ((*behaviours)[index] == behaviours->back()) agreeing.insert(sides[index]);
    return agreeing;
  }

  /// Records the object code of a source under these flags, and says whether it is new.
  bool is_new_code(const Words& flags, std::size_t source, std::uint64_t code) {
    const std::scoped_lock lock(mutex_);
    return seen_codes_.emplace(key_of("", flags), source, code).second;
  }

  ScreenResult screen_alone(const Executor& executor, const Batch& batch, std::size_t index,
                            Screening& screening) {
    const Side& side = sides_[index];
    const Project project = side.within(project_);
    const bool is_source = rounds_ == 1;
    const bool is_special = !is_source && batch.flags != baselines_[batch.set]->flags;
    if (side.source != 0)
      if (const auto code = executor.code_of(project_.sources[side.source], batch.flags))
        is_new_code(batch.flags, side.source, *code);
    bool is_new = true;
    const WantsLink wants_link = [&](std::uint64_t code) {
      is_new = is_new_code(batch.flags, side.source, code) || is_source;
      return is_new;
    };
    const cc::Build build =
        executor.build(project, {.flags = batch.flags, .wants_features = is_source && is_sample_},
                       is_special ? nullptr : wants_link);
    std::ranges::copy(build.features, std::back_inserter(screening.features));

    ScreenResult result{index, State::duplicate, relation_of(side, batch.flags), build.message};
    // A compiler need not support a further flag, so only a crash or a wrong result counts against it.
    if (is_special && build.status == cc::BuildStatus::rejected)
      return {index, State::undecided, result.relation,
              "the compiler cannot build with " + batch.flags.back()};
    if (!build.ok()) {
      result.state = state_of_failed(build, screening);
      result.actual.output = build.message;
    } else if (is_new) {
      result.actual = executor.run(project, reference_->run_seconds);
      const bool agrees =
          result.actual == (is_source ? reference_->behaviour : baselines_[batch.set]->behaviour);
      result.state = agrees ? State::agrees : State::differs;
      if (agrees && is_source) baselines_[batch.set] = {batch.flags, result.actual};
    }
    return result;
  }

  std::shared_ptr<const ReferenceResult> reference_;
  /// Each set of flags has one, which is unset where the source went wrong or did not build.
  std::vector<std::optional<Baseline>> baselines_{request_.flag_sets.size()};
  std::atomic<bool> can_bundle_ = project_.is_one_file() && project_.text().size() <= kLongestBundled;
  std::optional<VariantGenerator> variants_;
  /// These are the sides of the current round. The first is the source.
  std::vector<Side> sides_;
  /// This set of flags gets the round's more costly builds.
  std::size_t chosen_set_ = 0;
  std::mutex mutex_;
  std::set<std::tuple<std::uint64_t, std::size_t, std::uint64_t>> seen_codes_;
  std::vector<Explanation> explanations_;
  bool has_failed_ = false;
};

}  // namespace

std::unique_ptr<Driver> program_driver(const Request& request) {
  return std::make_unique<ProgramDriver>(request);
}

}  // namespace emifuzz::oracles::c
