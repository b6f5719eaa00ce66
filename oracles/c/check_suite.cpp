#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "mutators/c/analysis/hazards.h"
#include "mutators/c/bundle.h"
#include "mutators/c/generator/generate.h"
#include "oracles/c/batch.h"
#include "oracles/c/check.h"
#include "oracles/c/judge.h"

namespace emifuzz::oracles::c {
namespace {

constexpr std::size_t kInputs = 256;
/// A compiler that gets everything wrong must not make a check take hours.
constexpr std::size_t kMostConfirmations = 6;
/// Most bugs show at several levels. So a campaign finds more by building each function at only so many.
constexpr std::size_t kSetsPerUnit = 2;
constexpr std::size_t kFewestToShareOut = 50;

/// How likely these flags are to show a bug that others do not. Loops are transformed most at -O3.
int promise_of(const Words& flags, bool has_loop) {
  const auto has = [&](std::string_view flag) { return std::ranges::count(flags, flag) != 0; };
  if (has("-O0")) return 1;
  if (has("-O3")) return has_loop ? 80 : 6;
  return has("-O1") ? 12 : has("-Os") ? 6 : 10;
}

/// A piece that went wrong among the others.
struct Mismatch {
  std::size_t piece;
  std::size_t input;
  std::vector<const Words*> flag_sets;
};

/// Keeps the calls for which `keep` holds.
template <typename Predicate>
void filter_calls(Piece& piece, Predicate keep) {
  std::size_t kept = 0;
  for (std::size_t index = 0; index < piece.inputs.size(); ++index) {
    if (!keep(piece.inputs[index], piece.expected[index])) continue;
    std::swap(piece.inputs[kept], piece.inputs[index]);
    piece.expected[kept++] = piece.expected[index];
  }
  piece.inputs.resize(kept);
  piece.expected.resize(kept);
}

std::optional<std::size_t> first_wrong_call(const Piece& piece,
                                            const std::vector<lang::CallRecord>& records) {
  for (std::size_t index = 0; index < piece.expected.size(); ++index)
    if (index >= records.size() || records[index].returned == 0 ||
        records[index].digest != piece.expected[index].digest)
      return index;
  return std::nullopt;
}

/// The calls whose argument at one position lies in a range.
struct Slice {
  std::size_t position = lang::kNone;
  lang::ValueRange range;

  [[nodiscard]] bool holds(const lang::Input& input) const {
    if (position == lang::kNone) return true;
    const auto value = static_cast<std::int64_t>(input[position]);
    return range.low <= value && value <= range.high;
  }
};

class SuiteCheck {
 public:
  SuiteCheck(const Workbench& bench, const lang::Program& program, const CheckOptions& options)
      : bench_(bench),
        program_(program),
        effort_(options.effort),
        random_(options.seed),
        analyses_(program),
        units_(lang::find_units(program, analyses_.effects)),
        probes_(lang::place_probes(program, lang::ProbeDepth::statements)) {
    for (std::size_t index = 0; index < probes_.sites.size(); ++index)
      probe_bits_[probes_.sites[index]] = std::uint64_t{1} << (index % 64);
  }

  Report run(const std::string& name, const std::vector<Words>& flag_sets) {
    if (units_.empty())
      return {.refusal = name + ": has no main function, nor any function of integers that could be called"};
    consult_reference();
    if (pieces_.empty()) return {.refusal = refusal_line(name, objection_)};
    if (effort_ != Effort::as_written) add_variants();
    if (const cc::Build harness = prepare_harness(bench_, program_, pieces_); !harness.ok())
      return {.refusal = fmt::format("{}: {} cannot compile the test harness: {}", name,
                                     bench_.setup.compiler.version(), harness.message)};
    const std::vector<std::vector<std::size_t>> shares = share_out(flag_sets);
    for (std::size_t set = 0; set < flag_sets.size(); ++set) compare(flag_sets[set], shares[set]);
    if (rejected_.size() == pieces_.size() && compared_.empty())
      return {.refusal = fmt::format("{}: {} rejects it: {}", name, bench_.setup.compiler.version(),
                                     objection_.cause)};
    confirm_mismatches();
    distil();
    report_.counters["functions-compared"] = compared_.size();
    report_.counters["variants"] = pieces_.size() - sources_;
    report_.counters["variants.failed"] =
        std::ranges::count_if(rejected_, [&](std::size_t index) { return index >= sources_; });
    return std::move(report_);
  }

 private:
  [[nodiscard]] std::string text_of(const lang::Rewritten& rewritten, const lang::Unit& unit,
                                    std::size_t index) const {
    return lang::make_piece(rewritten.text(unit.declarations), unit.own_names, index);
  }

  void set_aside(std::string reason, cc::Objection objection) {
    if (objection_.cause.empty()) objection_ = std::move(objection);
    report_.verdicts.push_back({Outcome::inconclusive, kReferenceRelation, std::move(reason)});
  }

  /// Leaves in `pieces_` the units, with the calls whose behaviour is defined.
  void consult_reference() {
    const std::vector<lang::Hazard> hazards = lang::find_hazards(program_, analyses_.effects);
    const lang::Rewritten instrumented(program_, probes_.steps);
    std::vector<Piece> probed;
    for (const lang::Unit& unit : units_) {
      const auto hazard = std::ranges::find_if(hazards, [&](const lang::Hazard& candidate) {
        return candidate.node == lang::kNone ||
               std::ranges::count(unit.functions, program_.root_of(candidate.node)) != 0;
      });
      if (hazard != hazards.end()) {
        set_aside("the function's behaviour is not defined", {hazard->line, hazard->cause});
        continue;
      }
      probed.push_back({.unit = &unit,
                        .text = text_of(instrumented, unit, probed.size()),
                        .inputs = lang::draw_inputs(program_, unit, kInputs, random_)});
    }
    if (probed.empty()) return;

    BatchRun run = run_on_reference(bench_, program_, probed);
    const lang::Rewritten plain(program_, {});
    for (std::size_t index = 0; index < probed.size(); ++index) {
      Piece& piece = probed[index];
      const int line = program_[piece.unit->entry].line;
      piece.expected = run.pieces[index].records.value_or(std::vector<lang::CallRecord>{});
      if (piece.expected.empty()) {
        set_aside("the reference cannot run the function",
                  {line, "the reference cannot run it: " + run.message});
        continue;
      }
      if (const std::string origin = lang::origin_of(program_.name_of(piece.unit->entry)); !origin.empty()) {
        ++report_.counters[origin];
        if (std::ranges::count(piece.expected, 0U, &lang::CallRecord::returned) == std::ssize(piece.expected))
          ++report_.counters[origin + ".failed"];
      }
      report_.counters["calls"] += piece.inputs.size();
      report_.counters["calls.failed"] += std::ranges::count(piece.expected, 0U, &lang::CallRecord::returned);
      filter_calls(piece,
                   [](const lang::Input&, const lang::CallRecord& record) { return record.returned != 0; });
      if (piece.inputs.empty()) {
        set_aside("the function's behaviour is not defined",
                  {line, "undefined behaviour on every input tried"});
        continue;
      }
      piece.text = text_of(plain, *piece.unit, pieces_.size());
      pieces_.push_back(std::move(piece));
    }
    sources_ = pieces_.size();
  }

  /// Over all inputs a parameter takes any value. So this keeps to the calls between `anchor` and another,
  /// and tells the profile what one parameter then holds.
  Slice slice_around(const Piece& piece, const lang::Input& anchor, lang::Profile& profile) {
    if (anchor.empty()) return {};
    const std::size_t position = random_.below(anchor.size());
    const lang::NodeId entry = piece.unit->entry;
    const std::vector<lang::NodeId> uses =
        program_.uses_of(program_[program_[entry].children[position]].symbol, entry);
    if (!std::ranges::all_of(uses,
                             [&](lang::NodeId use) { return lang::is_replaceable_integer(program_[use]); }))
      return {};
    const auto one = static_cast<std::int64_t>(anchor[position]);
    const auto other =
        random_.percent(30) ? one : static_cast<std::int64_t>(random_.pick(piece.inputs)[position]);
    const Slice slice{position, {std::min(one, other), std::max(one, other)}};
    for (const lang::NodeId use : uses) profile.values[use] = slice.range;
    return slice;
  }

  [[nodiscard]] lang::Profile profile_of(const lang::Unit& unit, std::uint64_t covered) const {
    lang::Profile profile;
    for (const lang::NodeId function : unit.functions)
      for (auto probe = probe_bits_.lower_bound(function);
           probe != probe_bits_.lower_bound(program_[function].end); ++probe)
        profile.reached[probe->first] = (covered & probe->second) != 0;
    return profile;
  }

  /// Over all inputs little is dead. So a variant is made for one call, and then gets every call that
  /// avoids what it takes for dead.
  void add_variant(std::size_t source) {
    Piece variant = pieces_[source];
    const lang::Unit& unit = *variant.unit;
    const std::size_t anchor = random_.below(variant.inputs.size());
    lang::Profile profile = profile_of(unit, variant.expected[anchor].covered);
    const Slice slice = slice_around(variant, variant.inputs[anchor], profile);
    // The other units are the other programs that code is spliced from.
    variant.steps = draw_variant(bench_.setup, analyses_.with(profile, program_), unit.functions, random_);
    if (variant.steps.empty()) return;

    std::uint64_t dead = 0;
    bool needs_values = false;
    for (const lang::Step& step : variant.steps) {
      const lang::Mutator& mutator = *lang::mutator_named(step.mutator);
      if (mutator.needs_dead_site)
        dead |= probe_bits_.at(program_.function_named(step.function).value() + step.offset);
      needs_values |= mutator.needs_values;
    }
    filter_calls(variant, [&](const lang::Input& input, const lang::CallRecord& record) {
      return (record.covered & dead) == 0 && (!needs_values || slice.holds(input));
    });
    variant.text = text_of(lang::Rewritten(program_, variant.steps), unit, pieces_.size());
    pieces_.push_back(std::move(variant));
  }

  /// The variant without all that none of the calls runs. False if there is nothing of the kind.
  bool add_pruned(std::size_t source) {
    const lang::Mutator* prune = lang::mutator_named("prune");
    if (std::ranges::count(bench_.setup.mutators, prune) == 0) return false;
    const lang::Unit& unit = *pieces_[source].unit;
    std::uint64_t covered = 0;
    for (const lang::CallRecord& record : pieces_[source].expected) covered |= record.covered;
    const lang::Profile profile = profile_of(unit, covered);
    const lang::Facts facts = analyses_.with(profile, program_);
    std::vector<lang::Step> steps;
    for (const lang::NodeId site : lang::sites_of(*prune, facts, unit.functions))
      steps.push_back(lang::make_step(prune->name, program_, site, prune->rewrite(facts, site, random_)));
    if (steps.empty()) return false;
    Piece variant = pieces_[source];
    variant.text = text_of(lang::Rewritten(program_, steps), unit, pieces_.size());
    variant.steps = std::move(steps);
    pieces_.push_back(std::move(variant));
    return true;
  }

  void add_variants() {
    const std::size_t rounds = effort_ == Effort::sample ? 1 : std::clamp<std::size_t>(400 / sources_, 2, 24);
    const int chance = effort_ == Effort::sample && bench_.setup.judges_source ? 50 : 100;
    for (std::size_t source = 0; source < sources_; ++source) {
      const bool is_pruned = random_.percent(chance + 20) && add_pruned(source);
      for (std::size_t round = is_pruned ? 1 : 0; round < rounds; ++round)
        if (random_.percent(chance)) add_variant(source);
    }
  }

  /// The pieces to build under each set of flags. A unit and its variants go together.
  std::vector<std::vector<std::size_t>> share_out(const std::vector<Words>& flag_sets) {
    // Leaving a piece out takes weak symbols, which only GCC and Clang are sure to have.
    const bool takes_all = effort_ != Effort::sample || sources_ < kFewestToShareOut ||
                           bench_.setup.compiler.family() == cc::Family::other;
    std::map<const lang::Unit*, std::vector<std::size_t>> sets_of;
    std::vector<std::vector<std::size_t>> shares(flag_sets.size());
    for (std::size_t index = 0; index < pieces_.size(); ++index) {
      const lang::Unit& unit = *pieces_[index].unit;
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
      for (const std::size_t set : sets) shares[set].push_back(index);
    }
    return shares;
  }

  void compare(const Words& flags, const std::vector<std::size_t>& chosen) {
    const BatchRun run = run_on_target(bench_, pieces_, chosen, flags, effort_ == Effort::sample);
    std::ranges::copy(run.features, std::back_inserter(report_.features));
    for (const auto& [piece, features] : run.features_by_piece)
      if (!std::ranges::all_of(features, bench_.setup.steering.is_covered)) novel_.insert(piece);
    objection_.cause = run.message;
    std::set<const lang::Unit*> wrong_units;
    for (const std::size_t index : chosen) {
      const Piece& piece = pieces_[index];
      const PieceRun& result = run.pieces[index];
      // Where a source goes wrong, its variants have nothing to add.
      if (wrong_units.contains(piece.unit)) continue;
      const bool broke_compiler =
          result.status == cc::BuildStatus::crashed || result.status == cc::BuildStatus::out_of_time;
      std::optional<std::size_t> wrong =
          result.records ? first_wrong_call(piece, *result.records) : std::nullopt;
      if (broke_compiler) wrong = 0;
      if (wrong) wrong_units.insert(piece.unit);
      if (result.status == cc::BuildStatus::rejected) rejected_.insert(index);
      if (result.records || broke_compiler) compared_.insert(index);
      if (piece.steps.empty() && !bench_.setup.judges_source && effort_ != Effort::as_written) continue;

      const std::string_view relation = Side::relation_of(piece.steps);
      if (wrong) {
        mismatches_.try_emplace(index, Mismatch{index, *wrong}).first->second.flag_sets.push_back(&flags);
      } else if (result.records) {
        report_.verdicts.push_back({Outcome::holds, relation});
      } else {
        const bool was_rejected = result.status == cc::BuildStatus::rejected;
        report_.verdicts.push_back(
            {Outcome::inconclusive, relation, std::string(was_rejected ? kRejected : "the batch gave out")});
      }
    }
  }

  /// Keeps the novel pieces as the suite's essence.
  void distil() {
    std::set<const lang::Unit*> taken;
    for (const auto& [index, mismatch] : mismatches_) taken.insert(pieces_[index].unit);
    const auto holds_everywhere = [](const lang::Step& step) {
      const lang::Mutator& mutator = *lang::mutator_named(step.mutator);
      return !mutator.needs_dead_site && !mutator.needs_values &&
             step.rewrite.placement != lang::Placement::in_second_file;
    };
    const lang::Rewritten plain(program_, {});
    for (const std::size_t index : novel_) {
      const Piece& piece = pieces_[index];
      if (!taken.insert(piece.unit).second) continue;
      // On other inputs than its own, a variant might run wild.
      report_.essence += std::ranges::all_of(piece.steps, holds_everywhere)
                             ? piece.text
                             : text_of(plain, *piece.unit, index);
    }
  }

  /// The family and the flags under which it fails hint at the bug, as does the mutator that it takes.
  [[nodiscard]] std::string signature_of(const Mismatch& mismatch) const {
    const std::string& function = program_.name_of(pieces_[mismatch.piece].unit->entry);
    std::string flags;
    for (const Words* set : mismatch.flag_sets) flags += targets::process::shell_line(*set);
    return fmt::format("{} {} {}", lang::family_of(function), flags,
                       Side::relation_of(pieces_[mismatch.piece].steps));
  }

  /// A mismatch counts only once it goes wrong as a program of its own, which all the sanitizers accept.
  Judgement confirm(const Mismatch& mismatch) {
    const Piece& piece = pieces_[mismatch.piece];
    const auto give_up = [&](std::string reason) {
      return Judgement{{Outcome::inconclusive, Side::relation_of(piece.steps), std::move(reason)}};
    };
    const lang::Parsed parsed =
        bench_.setup.parse(lang::extract(program_, *piece.unit, piece.inputs[mismatch.input]));
    if (!parsed.program) return give_up("the function does not compile alone");
    const Truth truth = establish_truth(bench_, *parsed.program);
    if (truth.objection) return give_up("the function's behaviour is not defined");
    const Side side{piece.steps, lang::Rewritten(*parsed.program, piece.steps).text()};
    Judgement judgement = judge(bench_, *parsed.program, truth, side, {.flags = *mismatch.flag_sets.front()});
    if (judgement.verdict.outcome == Outcome::holds)
      return give_up("it goes wrong only among other functions");
    if (judgement.failure && judgement.failure->kind == FailureKind::wrong_result)
      judgement.failure->signature = signature_of(mismatch);
    return judgement;
  }

  void confirm_mismatches() {
    std::map<const lang::Unit*, Verdict> confirmed;
    for (const auto& [index, mismatch] : mismatches_) {
      const Piece& piece = pieces_[index];
      Verdict verdict{Outcome::inconclusive, Side::relation_of(piece.steps),
                      "too many failures in one case to confirm"};
      if (confirmed.size() < kMostConfirmations && !confirmed.contains(piece.unit)) {
        Judgement judgement = confirm(mismatch);
        verdict = judgement.verdict;
        confirmed.emplace(piece.unit, verdict);
        if (judgement.failure &&
            std::ranges::count(report_.failures, judgement.failure->signature, &Failure::signature) == 0)
          report_.failures.push_back(std::move(*judgement.failure));
      }
      report_.verdicts.insert(report_.verdicts.end(), mismatch.flag_sets.size(), verdict);
    }
  }

  Workbench bench_;
  const lang::Program& program_;
  Effort effort_;
  mutators::Random random_;
  lang::Analyses analyses_;
  std::vector<lang::Unit> units_;
  lang::Probes probes_;
  std::map<lang::NodeId, std::uint64_t> probe_bits_;
  /// The first `sources_` are the units themselves.
  std::vector<Piece> pieces_;
  std::size_t sources_ = 0;
  std::map<std::size_t, Mismatch> mismatches_;
  std::set<std::size_t> compared_;
  std::set<std::size_t> rejected_;
  /// The pieces that took the compiler somewhere new.
  std::set<std::size_t> novel_;
  cc::Objection objection_;
  Report report_;
};

}  // namespace

Report check_suite(const Workbench& bench, const std::string& name, const lang::Program& program,
                   const CheckOptions& options, const std::vector<Words>& flag_sets) {
  return SuiteCheck(bench, program, options).run(name, flag_sets);
}

}  // namespace emifuzz::oracles::c
