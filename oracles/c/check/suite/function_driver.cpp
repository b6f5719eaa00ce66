#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "mutators/c/generator/generate.h"
#include "oracles/c/check/driver.h"
#include "oracles/c/check/suite/function_units.h"
#include "oracles/c/check/suite/function_variants.h"
#include "oracles/c/check/suite/unit_flags.h"
#include "oracles/c/check/suite/variant_shares.h"
#include "oracles/c/search.h"

namespace emifuzz::oracles::c {
namespace {

constexpr double kSecondsOfCall = 1;
constexpr std::size_t kVariantsPerRound = 400;
constexpr std::size_t kFewestToShareOut = 50;
constexpr std::size_t kVariantsOfRareLead = 4;

std::optional<std::size_t> first_wrong_call(const Piece& piece,
                                            const std::vector<lang::CallRecord>& records) {
  for (std::size_t index = 0; index < piece.expected.size(); ++index)
    if (index >= records.size() || records[index].returned == 0 ||
        records[index].digest != piece.expected[index].digest)
      return index;
  return std::nullopt;
}

class FunctionDriver : public Driver {
 public:
  using Driver::Driver;

  std::optional<Refusal> validate(const Executor& executor, Report& report) override {
    mutator_.emplace(executor.setup, program_);
    units_.emplace(request_.parsed, mutator_->analyses().effects);
    sources_ = units_->validate(executor, mutator_->instrumented(), random_, report);
    for (const Piece& piece : sources_) undecided_.insert(piece.unit);
    return sources_.empty() ? std::optional(units_->refusal()) : std::nullopt;
  }

  [[nodiscard]] std::size_t usual_variants() const override {
    // A campaign's number is settled once its sources are built.
    if (is_sample_) return SIZE_MAX;
    return sources_.size() * std::clamp<std::size_t>(kVariantsPerRound / sources_.size(), 2, 24);
  }

  Round derive(const Executor& executor, std::size_t most) override {
    const bool is_first = ++rounds_ == 1;
    if (is_sample_ ? rounds_ > 2 : !is_first && !wrong_units_.empty()) return {};
    suite_.pieces = is_first ? sources_ : std::vector<Piece>();
    const std::size_t sources = suite_.pieces.size();
    if (!is_sample_) {
      add_variants_of_all(std::min(most, std::max(kVariantsPerRound, 2 * sources_.size())));
    } else if (!is_first) {
      add_variants_of_rarest(executor.setup, most);
    }
    if (suite_.pieces.empty()) return {};
    if (const cc::Build harness = suite_.prepare_harness(executor); !harness.ok())
      throw lang::InputError(fmt::format("{} cannot compile the test harness: {}",
                                         executor.setup.compiler.version(), harness.message));
    return {.batches = share_out(), .variants = suite_.pieces.size() - sources};
  }

  Screening screen(const Executor& executor, const Batch& batch) override {
    BatchRun run = run_on_target(executor, suite_, batch.sides, batch.flags, is_sample_);
    Screening screening{.features = std::move(run.features)};
    // The lines of a batch are not those of the file.
    run.failure.place = {};
    if (run.failure.status == cc::BuildStatus::rejected) screening.rejection = run.failure;
    std::set<const lang::Unit*> wrong_units;
    for (const std::size_t index : batch.sides) {
      // Where a source goes wrong, its variants have nothing to add.
      if (wrong_units.contains(suite_.pieces[index].unit)) continue;
      ScreenResult& result = screening.results.emplace_back(screened(index, run.pieces[index]));
      result.weight = suite_.pieces[index].text.size();
      if (run.features_by_piece.contains(index)) result.features = run.features_by_piece[index].size();
      if (result.state == State::differs) wrong_units.insert(suite_.pieces[index].unit);
    }
    const std::scoped_lock lock(mutex_);
    wrong_units_.merge(wrong_units);
    for (const ScreenResult& result : screening.results)
      if (result.state == State::agrees || result.state == State::differs)
        undecided_.erase(suite_.pieces[result.side].unit);
    if (is_sample_ && rounds_ == 1) note_rarities(executor.setup.steering, batch, run, screening);
    for (const auto& [index, features] : run.features_by_piece)
      if (!std::ranges::all_of(features, executor.setup.steering.is_covered))
        novel_.try_emplace(suite_.pieces[index].unit, suite_.pieces[index].steps);
    return screening;
  }

  [[nodiscard]] std::size_t origin_of(std::size_t side) const override {
    return suite_.pieces[side].unit->entry;
  }

  [[nodiscard]] CaseKind::Origin provenance_of(std::size_t side) const override {
    return provenance_of(*suite_.pieces[side].unit);
  }

  /// A mismatch counts only once it goes wrong as a program of its own, which all the sanitizers accept.
  Confirmation confirm(const Executor& executor, const Mismatch& mismatch) override {
    const Piece& piece = suite_.pieces[mismatch.screened.side];
    const auto give_up = [&](std::string reason) {
      return Confirmation{{Outcome::inconclusive, Side::relation_of(piece.steps), std::move(reason)}};
    };
    Project alone = request_.parsed.project.with_text(lang::extract(
        program_, *piece.unit, piece.inputs[mismatch.screened.input], executor.setup.has_extensions()));
    alone.is_generated =
        lang::is_as_generated(program_.name_of(piece.unit->entry)) && !units_->has_hazard(*piece.unit);
    const ParsedProject parsed = executor.setup.parse_project(std::move(alone));
    if (parsed.refusal) return give_up("the function does not compile alone");
    std::vector<Step> steps = piece.steps;
    const auto judge_steps = [&] {
      return judge(executor, parsed.project, {steps, lang::Rewritten(parsed.first(), steps).text()},
                   mismatch.batches.front()->flags);
    };
    Confirmation confirmation = judge_steps();
    // The first step names the relation, and of a stack it is seldom the one that matters.
    if (is_sample_ && steps.size() > 1 && confirmation.failure &&
        confirmation.failure->kind != FailureKind::hang) {
      steps = steps_needed(executor, parsed, std::move(steps), confirmation);
      if (Confirmation fewer = judge_steps(); fewer.failure) confirmation = std::move(fewer);
    }
    if (confirmation.refusal) return give_up(kUndefined);
    if (confirmation.verdict.outcome == Outcome::holds && !confirmation.explanation)
      return give_up("it goes wrong only among other functions");
    if (confirmation.failure && confirmation.failure->kind == FailureKind::wrong_result)
      confirmation.failure->signature = signature_of(executor, *piece.unit, *confirmation.failure);
    return confirmation;
  }

  void conclude(Report& report) override {
    report.covering_case = novel_pieces();
    units_->add_notes(sources_.size(), undecided_, report);
  }

 private:
  /// A `Lead` is a source that was compiled correctly, with the set of flags under which its build was
  /// rarest.
  struct Lead {
    const Piece* source = nullptr;
    std::size_t set = 0;
    double rarity = -1;
  };

  [[nodiscard]] CaseKind::Origin provenance_of(const lang::Unit& unit) const {
    const std::string_view name = program_.name_of(unit.entry);
    if (lang::origin_of(name).starts_with("real/")) return CaseKind::Origin::real;
    if (request_.options.is_seed) return CaseKind::Origin::seed;
    return lang::is_as_generated(name) ? CaseKind::Origin::fresh : CaseKind::Origin::mutant;
  }

  bool add_variant(std::optional<Piece> variant) {
    if (!variant || !seen_.insert(key_of("", lines_of(variant->steps))).second) return false;
    variant->text =
        piece_text(program_, lang::Rewritten(program_, variant->steps), *variant->unit, suite_.pieces.size());
    suite_.pieces.push_back(std::move(*variant));
    return true;
  }

  void add_variants_of_all(std::size_t count) {
    const std::size_t end = suite_.pieces.size() + count;
    for (std::size_t turn = 0; turn * sources_.size() < count; ++turn) {
      for (const Piece& source : sources_) {
        if (suite_.pieces.size() == end) return;
        if (rounds_ > 1 || turn > 0 || !add_variant(mutator_->prune(source, random_)))
          add_variant(mutator_->mutate(source, random_));
      }
    }
  }

  /// A long function reaches more blocks, and its variants cost more. So rarity is taken for each byte.
  void note_rarities(const Steering& steering, const Batch& batch, BatchRun& run,
                     const Screening& screening) {
    for (const ScreenResult& result : screening.results) {
      if (result.state != State::agrees) continue;
      const Piece& source = sources_[result.side];
      const double rarity =
          steering.rarity_of(run.features_by_piece[result.side]) / static_cast<double>(source.text.size());
      if (Lead& lead = leads_[source.unit]; rarity > lead.rarity) lead = {&source, batch.set, rarity};
    }
  }

  /// Bugs are fragile, so the functions for which the compiler did something rare get several variants each.
  /// What is left is spread thinly.
  void add_variants_of_rarest(const Setup& setup, std::size_t most) {
    std::map<CaseKind::Origin, std::vector<Lead>> leads_by_origin;
    for (const auto& [unit, lead] : leads_)
      if (!wrong_units_.contains(unit)) leads_by_origin[provenance_of(*unit)].push_back(lead);
    for (auto& [origin, leads] : leads_by_origin) {
      random_.shuffle(leads);
      std::ranges::sort(leads, std::greater(), &Lead::rarity);
      const std::size_t count = variants_for(setup, origin, leads.size(), sources_.size());
      const std::size_t end = std::min(most, suite_.pieces.size() + count);
      const std::size_t even_share = (count + leads.size() - 1) / leads.size();
      for (const Lead& lead : leads) {
        const std::size_t share = lead.rarity > 0 ? std::max(kVariantsOfRareLead, even_share) : even_share;
        for (std::size_t turn = 0; turn < share && suite_.pieces.size() < end; ++turn)
          add_variant(mutator_->stack(*lead.source, random_));
      }
    }
  }

  /// Returns the pieces of this round by set of flags. A variant goes where its source has gone.
  std::vector<Batch> share_out() {
    const std::vector<Words>& flag_sets = request_.flag_sets;
    const auto sets_of = [&](const Piece& piece) -> std::vector<std::size_t> {
      if (!is_sample_ || sources_.size() < kFewestToShareOut) return indices(flag_sets.size());
      if (piece.steps.empty()) return {choose_flag_set(program_, *piece.unit, flag_sets, random_)};
      return {leads_.at(piece.unit).set};
    };
    std::vector<Batch> batches;
    for (const Words& flags : flag_sets) batches.push_back({batches.size(), flags});
    for (std::size_t index = 0; index < suite_.pieces.size(); ++index)
      for (const std::size_t set : sets_of(suite_.pieces[index])) batches[set].sides.push_back(index);
    std::erase_if(batches, [](const Batch& batch) { return batch.sides.empty(); });
    return batches;
  }

  [[nodiscard]] ScreenResult screened(std::size_t index, const PieceRun& run) const {
    const Piece& piece = suite_.pieces[index];
    ScreenResult result{index, State::undecided, Side::relation_of(piece.steps), "the batch gave out"};
    if (run.records) {
      const std::optional<std::size_t> wrong = first_wrong_call(piece, *run.records);
      result.state = wrong ? State::differs : State::agrees;
      result.input = wrong.value_or(0);
    } else if (run.status == cc::BuildStatus::rejected) {
      result.state = State::rejected;
    } else if (run.status == cc::BuildStatus::crashed || run.status == cc::BuildStatus::out_of_time) {
      result.state = State::differs;
    }
    return result;
  }

  /// Returns the pieces that gave new coverage, as a suite of their own.
  [[nodiscard]] std::string novel_pieces() const {
    const auto holds_everywhere = [](const Step& step) {
      return !lang::mutator_named(step.mutator)->uses_profile() &&
             step.rewrite.placement != lang::Placement::in_second_file;
    };
    std::string text;
    std::size_t pieces = 0;
    for (const auto& [unit, steps] : novel_) {
      if (wrong_units_.contains(unit)) continue;
      // On other inputs than its own, a variant might run wild.
      const lang::Rewritten rewritten(
          program_, std::ranges::all_of(steps, holds_everywhere) ? steps : std::vector<Step>());
      text += piece_text(program_, rewritten, *unit, pieces++);
    }
    return text;
  }

  /// The family and the lowest plain level at which it fails hint at the bug, as does the mutator that it
  /// takes. The flags of its batch would not, as they were drawn.
  [[nodiscard]] std::string signature_of(const Executor& executor, const lang::Unit& unit,
                                         const Failure& failure) const {
    const Project project = Project::from_text(failure.repro);
    const auto fails_at = [&](const char* level) {
      const Execution execution = executor.execute(
          project, {.flags = concatenate(cc::meaning_of(failure.flags), {level})}, kSecondsOfCall);
      return execution.build.ok() && execution.behaviour.describe() != failure.expected;
    };
    constexpr std::array kLevels = {"-O0", "-O1", "-O2"};
    const auto* const level = std::ranges::find_if(kLevels, fails_at);
    return fmt::format("{} {} {}", lang::family_of(program_.name_of(unit.entry)),
                       level == kLevels.end() ? "other" : *level, failure.relation);
  }

  const Program& program_ = request_.parsed.first();
  std::optional<FunctionMutator> mutator_;
  std::optional<CallableUnits> units_;
  std::vector<Piece> sources_;
  /// This holds the pieces of the current round. Those of the first begin with the sources.
  Suite suite_{request_.parsed};
  std::set<std::uint64_t> seen_;
  /// Guards the members below while batches are screened.
  std::mutex mutex_;
  std::set<const lang::Unit*> wrong_units_;
  std::set<const lang::Unit*> undecided_;
  std::map<const lang::Unit*, Lead> leads_;
  /// This has the steps of each unit's first piece that gave new coverage.
  std::map<const lang::Unit*, std::vector<Step>> novel_;
};

}  // namespace

std::unique_ptr<Driver> function_driver(const Request& request) {
  return std::make_unique<FunctionDriver>(request);
}

}  // namespace emifuzz::oracles::c
