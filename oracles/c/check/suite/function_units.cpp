#include "oracles/c/check/suite/function_units.h"

#include <algorithm>

#include <fmt/format.h>

#include "mutators/c/analysis/hazards.h"
#include "mutators/c/generator/generate.h"

namespace emifuzz::oracles::c {
namespace {

constexpr std::size_t kInputs = 256;

void count_calls(const Program& program, const Piece& piece, Report& report) {
  const auto failed = std::ranges::count(piece.expected, 0U, &lang::CallRecord::returned);
  report.counters["calls"] += piece.inputs.size();
  report.counters["calls.failed"] += failed;
  const std::string origin = lang::origin_of(program.name_of(piece.unit->entry));
  if (origin.empty()) return;
  ++report.counters[origin];
  if (failed == std::ssize(piece.expected)) ++report.counters[origin + ".failed"];
}

}  // namespace

CallableUnits::CallableUnits(const ParsedProject& parsed, const lang::EffectAnalysis& effects)
    : parsed_(parsed), program_(parsed.first()), units_(lang::find_units(program_, effects)) {
  for (const auto& [function, reason] : lang::find_uncalled(program_, effects, units_))
    left_out_.push_back(unchecked_function(program_, function, std::string(reason)));
  for (const lang::Hazard& hazard : lang::find_hazards(program_, effects))
    hazardous_.insert(hazard.node == lang::kNone ? lang::kNone : program_.root_of(hazard.node));
}

std::vector<Piece> CallableUnits::validate(const Executor& executor, const lang::Rewritten& instrumented,
                                           mutators::Random& random, Report& report) {
  Suite probed{parsed_};
  for (const lang::Unit& unit : units_) {
    // A generated function costs less to replace than its mismatch would cost to explain.
    if (has_hazard(unit) && !lang::origin_of(program_.name_of(unit.entry)).empty()) {
      exclude(unit, kUndefined, "its behaviour may not be defined", report);
      continue;
    }
    probed.pieces.push_back({.unit = &unit,
                             .text = piece_text(program_, instrumented, unit, probed.pieces.size()),
                             .inputs = lang::draw_inputs(program_, unit, kInputs, random)});
  }
  std::vector<Piece> pieces;
  if (probed.pieces.empty()) return pieces;

  const BatchRun run = run_on_reference(executor, probed);
  const lang::Rewritten plain(program_, {});
  for (std::size_t index = 0; index < probed.pieces.size(); ++index) {
    Piece& piece = probed.pieces[index];
    piece.expected = run.pieces[index].records.value_or(std::vector<lang::CallRecord>{});
    if (piece.expected.empty()) {
      exclude(*piece.unit, "the reference cannot run the function",
              "the reference cannot run it: " + run.failure.message, report);
      continue;
    }
    count_calls(program_, piece, report);
    filter_calls(piece,
                 [](const lang::Input&, const lang::CallRecord& record) { return record.returned != 0; });
    if (piece.inputs.empty()) {
      exclude(*piece.unit, kUndefined, "undefined behaviour on every input tried", report);
      continue;
    }
    piece.text = piece_text(program_, plain, *piece.unit, pieces.size());
    pieces.push_back(std::move(piece));
  }
  return pieces;
}

void CallableUnits::exclude(const lang::Unit& unit, std::string_view reason, std::string cause,
                            Report& report) {
  left_out_.push_back(unchecked_function(program_, unit.entry, cause));
  if (!first_refusal_) first_refusal_ = {program_.location_of(unit.entry), std::move(cause)};
  report.verdicts.push_back({Outcome::inconclusive, kReferenceRelation, std::string(reason)});
}

Refusal CallableUnits::refusal() const {
  return first_refusal_.value_or(
      Refusal{.cause = "has no main function, nor any function of integers that could be called; name the "
                       "file with main by --with, or give --compile-only"});
}

bool CallableUnits::has_hazard(const lang::Unit& unit) const {
  return hazardous_.contains(lang::kNone) ||
         std::ranges::any_of(unit.functions, [&](NodeId function) { return hazardous_.contains(function); });
}

void CallableUnits::add_notes(std::size_t called, const std::set<const lang::Unit*>& undecided,
                              Report& report) const {
  report.counters["functions"] = called + left_out_.size();
  report.counters["functions.failed"] = left_out_.size();
  report.notes.push_back(
      fmt::format("functions that were called: {} of {}", called, called + left_out_.size()));
  report.checked = called - undecided.size();
  report.unchecked = left_out_;
  for (const lang::Unit* unit : undecided)
    report.unchecked.push_back(
        unchecked_function(program_, unit->entry, "the compiler under test does not build it"));
  std::ranges::sort(report.unchecked, {}, &Unchecked::line);
}

}  // namespace emifuzz::oracles::c
