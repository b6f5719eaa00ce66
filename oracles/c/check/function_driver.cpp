#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "mutators/c/analysis/hazards.h"
#include "mutators/c/bundle.h"
#include "mutators/c/generator/generate.h"
#include "mutators/c/preprocessed.h"
#include "oracles/c/check/driver.h"
#include "oracles/c/check/function_variants.h"

namespace emifuzz::oracles::c {
namespace {

using State = Screened::State;

constexpr std::size_t kInputs = 256;
constexpr std::size_t kVariantsPerRound = 400;
/// Most bugs show at several levels. So a campaign finds more by building each function at only so many.
constexpr std::size_t kSetsPerUnit = 2;
constexpr std::size_t kFewestToShareOut = 50;
constexpr const char* kUndefined = "the function's behaviour is not defined";

/// How likely these flags are to show a bug that others do not. Loops are transformed most at -O3.
int promise_of(const Words& flags, bool has_loop) {
  const auto has = [&](std::string_view flag) { return std::ranges::count(flags, flag) != 0; };
  if (has("-O0")) return 1;
  if (has("-O3")) return has_loop ? 80 : 6;
  return has("-O1") ? 12 : has("-Os") ? 6 : 10;
}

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
  explicit FunctionDriver(const Request& request)
      : request_(request),
        program_(request.parsed.first()),
        is_sample_(request.options.effort == Effort::sample),
        random_(request.options.seed),
        suite_{request.parsed} {}

  std::optional<Refusal> validate(const Workbench& bench, Report& report) override {
    mutator_.emplace(bench.setup, program_);
    const lang::EffectAnalysis& effects = mutator_->analyses().effects;
    units_ = lang::find_units(program_, effects);
    for (const auto& [function, reason] : lang::find_uncalled(program_, effects, units_))
      leave_out(function, reason);
    if (units_.empty())
      return Refusal{
          .cause =
              "has no main function, nor any function of integers that could be called; name the file "
              "with main by --with, or give --compile-only"};
    for (const lang::Hazard& hazard : lang::find_hazards(program_, effects))
      hazardous_.insert(hazard.node == lang::kNone ? lang::kNone : program_.root_of(hazard.node));
    consult_reference(bench, report);
    sources_ = suite_.pieces.size();
    judges_source_ = bench.setup.judges_source;
    return sources_ == 0 ? std::optional(first_refusal_) : std::nullopt;
  }

  [[nodiscard]] std::size_t usual_variants() const override {
    return sources_ * (is_sample_ ? 1 : std::clamp<std::size_t>(kVariantsPerRound / sources_, 2, 24));
  }

  Round derive(const Workbench& bench, std::size_t most) override {
    const bool is_first = ++rounds_ == 1;
    if (!is_first && (is_sample_ || !wrong_units_.empty())) return {};
    suite_.pieces.resize(sources_);
    add_variants(std::min(most, std::max(kVariantsPerRound, 2 * sources_)));
    Round round{.variants = suite_.pieces.size() - sources_};
    if (!is_first && round.variants == 0) return {};
    if (const cc::Build harness = suite_.prepare_harness(bench); !harness.ok())
      throw lang::InputError(fmt::format("{} cannot compile the test harness: {}",
                                         bench.setup.compiler.version(), harness.message));
    round.batches = share_out(is_first ? 0 : sources_);
    return round;
  }

  Screening screen(const Workbench& bench, const Batch& batch) override {
    BatchRun run = run_on_target(bench, suite_, batch.sides, batch.flags, is_sample_);
    Screening screening{.features = std::move(run.features)};
    // The lines of a batch are not those of the file.
    run.failure.place = {};
    if (run.failure.status == cc::BuildStatus::rejected) screening.rejection = run.failure;
    std::set<const lang::Unit*> wrong_units;
    for (const std::size_t index : batch.sides) {
      // Where a source goes wrong, its variants have nothing to add.
      if (wrong_units.contains(suite_.pieces[index].unit)) continue;
      if (screening.results.emplace_back(screened(index, run.pieces[index])).state == State::differs)
        wrong_units.insert(suite_.pieces[index].unit);
    }
    const std::scoped_lock lock(mutex_);
    wrong_units_.merge(wrong_units);
    for (const auto& [piece, features] : run.features_by_piece)
      if (!std::ranges::all_of(features, bench.setup.steering.is_covered)) novel_.insert(piece);
    return screening;
  }

  [[nodiscard]] std::size_t origin_of(std::size_t side) const override {
    return suite_.pieces[side].unit->entry;
  }

  /// A mismatch counts only once it goes wrong as a program of its own, which all the sanitizers accept.
  Judgement confirm(const Workbench& bench, const Mismatch& mismatch) override {
    const Piece& piece = suite_.pieces[mismatch.screened.side];
    const auto give_up = [&](std::string reason) {
      return Judgement{{Outcome::inconclusive, Side::relation_of(piece.steps), std::move(reason)}};
    };
    Project alone = request_.parsed.project.with_text(lang::extract(
        program_, *piece.unit, piece.inputs[mismatch.screened.input], bench.setup.has_extensions()));
    alone.is_generated =
        lang::is_as_generated(program_.name_of(piece.unit->entry)) && !has_hazard(*piece.unit);
    const ParsedProject parsed = bench.setup.parse_project(std::move(alone));
    if (parsed.refusal) return give_up("the function does not compile alone");
    const Side side{piece.steps, lang::Rewritten(parsed.first(), piece.steps).text()};
    Judgement judgement = judge(bench, parsed.project, side, mismatch.batches.front()->flags);
    if (judgement.refusal) return give_up(kUndefined);
    if (judgement.verdict.outcome == Outcome::holds && !judgement.explanation)
      return give_up("it goes wrong only among other functions");
    if (judgement.failure && judgement.failure->kind == FailureKind::wrong_result)
      judgement.failure->signature = signature_of(piece, mismatch);
    return judgement;
  }

  void conclude(Report& report) override {
    report.covering_case = novel_pieces();
    std::size_t count = 0;
    for (const auto& [reason, names] : left_out_) count += names.size();
    report.counters["functions"] = sources_ + count;
    report.counters["functions.failed"] = count;
    report.notes.push_back(fmt::format("functions that were called: {} of {}", sources_, sources_ + count));
    for (const auto& [reason, names] : left_out_)
      report.notes.push_back(fmt::format("not called, as {}: {}", reason, fmt::join(names, ", ")));
  }

 private:
  [[nodiscard]] std::string text_of(const lang::Rewritten& rewritten, const lang::Unit& unit,
                                    std::size_t index) const {
    // An error has to point at a line of the batch.
    std::string text = rewritten.text(unit.declarations);
    if (program_.files.size() > 1 || program_.text.find("#line") != std::string::npos)
      text = lang::without_line_markers(text);
    return lang::make_piece(text, unit.own_names, index);
  }

  [[nodiscard]] bool has_hazard(const lang::Unit& unit) const {
    return hazardous_.contains(lang::kNone) ||
           std::ranges::any_of(unit.functions,
                               [&](lang::NodeId function) { return hazardous_.contains(function); });
  }

  void leave_out(lang::NodeId function, std::string_view reason) {
    left_out_[reason].push_back(program_.name_of(function));
  }

  void set_aside(const lang::Unit& unit, std::string_view reason, std::string cause, Report& report) {
    if (first_refusal_.cause.empty()) first_refusal_ = {program_.location_of(unit.entry), std::move(cause)};
    leave_out(unit.entry, reason);
    report.verdicts.push_back({Outcome::inconclusive, kReferenceRelation, std::string(reason)});
  }

  /// Makes the units the first pieces, with the calls whose behaviour is defined.
  void consult_reference(const Workbench& bench, Report& report) {
    const lang::Rewritten instrumented = mutator_->instrumented();
    Suite probed{request_.parsed};
    for (const lang::Unit& unit : units_) {
      // A generated function costs less to replace than its mismatch would cost to explain.
      if (has_hazard(unit) && !lang::origin_of(program_.name_of(unit.entry)).empty()) {
        set_aside(unit, kUndefined, "its behaviour may not be defined", report);
        continue;
      }
      probed.pieces.push_back({.unit = &unit,
                               .text = text_of(instrumented, unit, probed.pieces.size()),
                               .inputs = lang::draw_inputs(program_, unit, kInputs, random_)});
    }
    if (probed.pieces.empty()) return;

    const BatchRun run = run_on_reference(bench, probed);
    const lang::Rewritten plain(program_, {});
    for (std::size_t index = 0; index < probed.pieces.size(); ++index) {
      Piece& piece = probed.pieces[index];
      piece.expected = run.pieces[index].records.value_or(std::vector<lang::CallRecord>{});
      if (piece.expected.empty()) {
        set_aside(*piece.unit, "the reference cannot run the function",
                  "the reference cannot run it: " + run.failure.message, report);
        continue;
      }
      count_calls(piece, report);
      filter_calls(piece,
                   [](const lang::Input&, const lang::CallRecord& record) { return record.returned != 0; });
      if (piece.inputs.empty()) {
        set_aside(*piece.unit, kUndefined, "undefined behaviour on every input tried", report);
        continue;
      }
      piece.text = text_of(plain, *piece.unit, suite_.pieces.size());
      suite_.pieces.push_back(std::move(piece));
    }
  }

  void count_calls(const Piece& piece, Report& report) const {
    const auto failed = std::ranges::count(piece.expected, 0U, &lang::CallRecord::returned);
    report.counters["calls"] += piece.inputs.size();
    report.counters["calls.failed"] += failed;
    const std::string origin = lang::origin_of(program_.name_of(piece.unit->entry));
    if (origin.empty()) return;
    ++report.counters[origin];
    if (failed == std::ssize(piece.expected)) ++report.counters[origin + ".failed"];
  }

  void add_variants(std::size_t count) {
    const auto add = [&](std::optional<Piece> variant) {
      if (!variant || suite_.pieces.size() == sources_ + count) return false;
      if (!seen_.insert(key_of("", lines_of(variant->steps))).second) return false;
      variant->text =
          text_of(lang::Rewritten(program_, variant->steps), *variant->unit, suite_.pieces.size());
      suite_.pieces.push_back(std::move(*variant));
      return true;
    };
    const int chance = is_sample_ && judges_source_ ? 50 : 100;
    for (std::size_t turn = 0; turn * sources_ < count; ++turn) {
      for (std::size_t source = 0; source < sources_; ++source) {
        const bool is_pruned = rounds_ == 1 && turn == 0 && random_.percent(chance + 20) &&
                               add(mutator_->prune(suite_.pieces[source], random_));
        if (!is_pruned && random_.percent(chance)) add(mutator_->mutate(suite_.pieces[source], random_));
      }
    }
  }

  /// The pieces from `first` on, under each set of flags. A unit and its variants go together.
  std::vector<Batch> share_out(std::size_t first) {
    const std::vector<Words>& flag_sets = request_.flag_sets;
    const bool takes_all = !is_sample_ || sources_ < kFewestToShareOut;
    std::map<const lang::Unit*, std::vector<std::size_t>> sets_of;
    std::vector<Batch> batches;
    for (const Words& flags : flag_sets) batches.push_back({batches.size(), flags});
    for (std::size_t index = first; index < suite_.pieces.size(); ++index) {
      const lang::Unit& unit = *suite_.pieces[index].unit;
      std::vector<std::size_t>& sets = sets_of[&unit];
      if (sets.empty()) {
        const bool has_loop = std::ranges::any_of(unit.functions, [&](lang::NodeId function) {
          return program_.contains(function, lang::Kind::for_loop);
        });
        std::vector<int> weights;
        for (const Words& flags : flag_sets) weights.push_back(promise_of(flags, has_loop));
        while (sets.size() < flag_sets.size() && (takes_all || sets.size() < kSetsPerUnit))
          weights[sets.emplace_back(random_.weighted(weights))] = 0;
      }
      for (const std::size_t set : sets) batches[set].sides.push_back(index);
    }
    return batches;
  }

  [[nodiscard]] Screened screened(std::size_t index, const PieceRun& run) const {
    const Piece& piece = suite_.pieces[index];
    Screened result{index, State::undecided, Side::relation_of(piece.steps), "the batch gave out"};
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

  /// The pieces that took the compiler somewhere new, as a suite of their own.
  [[nodiscard]] std::string novel_pieces() const {
    std::set<const lang::Unit*> taken = wrong_units_;
    const auto holds_everywhere = [](const lang::Step& step) {
      const lang::Mutator& mutator = *lang::mutator_named(step.mutator);
      return !mutator.needs_dead_site && !mutator.needs_values &&
             step.rewrite.placement != lang::Placement::in_second_file;
    };
    const lang::Rewritten plain(program_, {});
    std::string text;
    for (const std::size_t index : novel_) {
      const Piece& piece = suite_.pieces[index];
      if (!taken.insert(piece.unit).second) continue;
      // On other inputs than its own, a variant might run wild.
      text += std::ranges::all_of(piece.steps, holds_everywhere) ? piece.text
                                                                 : text_of(plain, *piece.unit, index);
    }
    return text;
  }

  /// The family and the flags under which it fails hint at the bug, as does the mutator that it takes.
  [[nodiscard]] std::string signature_of(const Piece& piece, const Mismatch& mismatch) const {
    std::string flags;
    for (const Batch* batch : mismatch.batches) flags += targets::process::shell_line(batch->flags);
    return fmt::format("{} {} {}", lang::family_of(program_.name_of(piece.unit->entry)), flags,
                       Side::relation_of(piece.steps));
  }

  const Request& request_;
  const lang::Program& program_;
  bool is_sample_;
  bool judges_source_ = true;
  mutators::Random random_;
  std::optional<FunctionMutator> mutator_;
  std::vector<lang::Unit> units_;
  /// The functions that hold a hazard, and `kNone` if the file as a whole has one.
  std::set<lang::NodeId> hazardous_;
  /// The first `sources_` pieces are the units themselves, and the rest are the variants of this round.
  Suite suite_;
  std::size_t sources_ = 0;
  std::size_t rounds_ = 0;
  std::set<std::uint64_t> seen_;
  /// The names of the functions that are not called, by the reason.
  std::map<std::string_view, std::vector<std::string>> left_out_;
  Refusal first_refusal_;
  /// Guards the two sets below while batches are screened.
  std::mutex mutex_;
  std::set<const lang::Unit*> wrong_units_;
  std::set<std::size_t> novel_;
};

}  // namespace

std::unique_ptr<Driver> function_driver(const Request& request) {
  return std::make_unique<FunctionDriver>(request);
}

}  // namespace emifuzz::oracles::c
