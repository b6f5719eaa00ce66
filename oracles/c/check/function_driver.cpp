#include <algorithm>

#include <fmt/format.h>

#include "mutators/c/generator/generate.h"
#include "oracles/c/check/driver.h"
#include "oracles/c/check/function_units.h"
#include "oracles/c/check/function_variants.h"
#include "oracles/c/check/unit_flags.h"
#include "oracles/c/search.h"

namespace emifuzz::oracles::c {
namespace {

constexpr std::size_t kVariantsPerRound = 400;
constexpr std::size_t kFewestToShareOut = 50;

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
    suite_.pieces = units_->validate(executor, mutator_->instrumented(), random_, report);
    sources_ = suite_.pieces.size();
    for (const Piece& piece : suite_.pieces) undecided_.insert(piece.unit);
    return sources_ == 0 ? std::optional(units_->refusal()) : std::nullopt;
  }

  [[nodiscard]] std::size_t usual_variants() const override {
    return sources_ * (is_sample_ ? 1 : std::clamp<std::size_t>(kVariantsPerRound / sources_, 2, 24));
  }

  Round derive(const Executor& executor, std::size_t most) override {
    const bool is_first = ++rounds_ == 1;
    if (!is_first && (is_sample_ || !wrong_units_.empty())) return {};
    suite_.pieces.resize(sources_);
    add_variants(executor.setup, std::min(most, std::max(kVariantsPerRound, 2 * sources_)));
    Round round{.variants = suite_.pieces.size() - sources_};
    if (!is_first && round.variants == 0) return {};
    if (const cc::Build harness = suite_.prepare_harness(executor); !harness.ok())
      throw lang::InputError(fmt::format("{} cannot compile the test harness: {}",
                                         executor.setup.compiler.version(), harness.message));
    round.batches = share_out(is_first ? 0 : sources_);
    return round;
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
    for (const auto& [piece, features] : run.features_by_piece)
      if (!std::ranges::all_of(features, executor.setup.steering.is_covered)) novel_.insert(piece);
    return screening;
  }

  [[nodiscard]] std::size_t origin_of(std::size_t side) const override {
    return suite_.pieces[side].unit->entry;
  }

  [[nodiscard]] CaseKind::Origin provenance_of(std::size_t side) const override {
    const std::string_view name = program_.name_of(suite_.pieces[side].unit->entry);
    if (lang::origin_of(name).starts_with("real/")) return CaseKind::Origin::real;
    return lang::is_as_generated(name) && !request_.options.is_seed ? CaseKind::Origin::fresh
                                                                    : Driver::provenance_of(side);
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
    const Side side{piece.steps, lang::Rewritten(parsed.first(), piece.steps).text()};
    Confirmation confirmation = judge(executor, parsed.project, side, mismatch.batches.front()->flags);
    if (confirmation.refusal) return give_up(kUndefined);
    if (confirmation.verdict.outcome == Outcome::holds && !confirmation.explanation)
      return give_up("it goes wrong only among other functions");
    if (confirmation.failure && confirmation.failure->kind == FailureKind::wrong_result)
      confirmation.failure->signature = signature_of(piece, mismatch);
    return confirmation;
  }

  void conclude(Report& report) override {
    report.covering_case = novel_pieces();
    units_->add_notes(sources_, undecided_, report);
  }

 private:
  void add_variants(const Setup& setup, std::size_t count) {
    const auto add = [&](std::optional<Piece> variant) {
      if (!variant || suite_.pieces.size() == sources_ + count) return false;
      if (!seen_.insert(key_of("", lines_of(variant->steps))).second) return false;
      variant->text = piece_text(program_, lang::Rewritten(program_, variant->steps), *variant->unit,
                                 suite_.pieces.size());
      suite_.pieces.push_back(std::move(*variant));
      return true;
    };
    const int chance = is_sample_ && setup.judges_source ? 50 : 100;
    for (std::size_t turn = 0; turn * sources_ < count; ++turn) {
      for (std::size_t source = 0; source < sources_; ++source) {
        const bool is_pruned = rounds_ == 1 && turn == 0 && random_.percent(chance + 20) &&
                               add(mutator_->prune(suite_.pieces[source], random_));
        if (!is_pruned && random_.percent(chance)) add(mutator_->mutate(suite_.pieces[source], random_));
      }
    }
  }

  /// Returns batches of the pieces from `first` on, by set of flags. A unit and its variants go together.
  std::vector<Batch> share_out(std::size_t first) {
    const std::vector<Words>& flag_sets = request_.flag_sets;
    const bool takes_all = !is_sample_ || sources_ < kFewestToShareOut;
    std::map<const lang::Unit*, std::vector<std::size_t>> sets_of;
    std::vector<Batch> batches;
    for (const Words& flags : flag_sets) batches.push_back({batches.size(), flags});
    for (std::size_t index = first; index < suite_.pieces.size(); ++index) {
      const lang::Unit& unit = *suite_.pieces[index].unit;
      std::vector<std::size_t>& sets = sets_of[&unit];
      if (sets.empty())
        sets = takes_all ? indices(flag_sets.size()) : choose_flag_sets(program_, unit, flag_sets, random_);
      for (const std::size_t set : sets) batches[set].sides.push_back(index);
    }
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
    std::set<const lang::Unit*> taken = wrong_units_;
    const auto holds_everywhere = [](const Step& step) {
      return !lang::mutator_named(step.mutator)->uses_profile() &&
             step.rewrite.placement != lang::Placement::in_second_file;
    };
    const lang::Rewritten plain(program_, {});
    std::string text;
    for (const std::size_t index : novel_) {
      const Piece& piece = suite_.pieces[index];
      if (!taken.insert(piece.unit).second) continue;
      // On other inputs than its own, a variant might run wild.
      text += std::ranges::all_of(piece.steps, holds_everywhere)
                  ? piece.text
                  : piece_text(program_, plain, *piece.unit, index);
    }
    return text;
  }

  /// The family and the flags under which it fails hint at the bug, as does the mutator that it takes.
  [[nodiscard]] std::string signature_of(const Piece& piece, const Mismatch& mismatch) const {
    std::string flags;
    for (const Batch* batch : mismatch.batches) flags += cc::level_of(batch->flags);
    return fmt::format("{} {} {}", lang::family_of(program_.name_of(piece.unit->entry)), flags,
                       Side::relation_of(piece.steps));
  }

  const Program& program_ = request_.parsed.first();
  std::optional<FunctionMutator> mutator_;
  std::optional<CallableUnits> units_;
  /// The first `sources_` pieces are the units themselves, and the rest are the variants of this round.
  Suite suite_{request_.parsed};
  std::size_t sources_ = 0;
  std::set<std::uint64_t> seen_;
  /// Guards the sets below while batches are screened.
  std::mutex mutex_;
  std::set<const lang::Unit*> wrong_units_;
  std::set<const lang::Unit*> undecided_;
  std::set<std::size_t> novel_;
};

}  // namespace

std::unique_ptr<Driver> function_driver(const Request& request) {
  return std::make_unique<FunctionDriver>(request);
}

}  // namespace emifuzz::oracles::c
