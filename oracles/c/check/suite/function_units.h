#pragma once

#include "oracles/c/check/suite/batch.h"

namespace emifuzz::oracles::c {

inline constexpr const char* kUndefined = "the function's behaviour is not defined";

/// The Validate stage of a suite. It finds the functions that can be tested, and says why the others cannot.
class CallableUnits {
 public:
  CallableUnits(const ParsedProject& parsed, const lang::EffectAnalysis& effects);

  /// Runs the units on the reference, and returns a piece for each with the calls whose behaviour is defined.
  std::vector<Piece> validate(const Executor& executor, const lang::Rewritten& instrumented,
                              mutators::Random& random, Report& report);
  /// Says why `validate` returned no piece.
  [[nodiscard]] Refusal refusal() const;
  [[nodiscard]] bool has_hazard(const lang::Unit& unit) const;
  /// `undecided` are the units that could be called, and on which no relation gave a verdict.
  void add_notes(std::size_t called, const std::set<const lang::Unit*>& undecided, Report& report) const;

 private:
  void exclude(const lang::Unit& unit, std::string_view reason, std::string cause, Report& report);

  const ParsedProject& parsed_;
  const Program& program_;
  std::vector<lang::Unit> units_;
  /// These functions hold a hazard. `kNone` stands for the file as a whole.
  std::set<NodeId> hazardous_;
  /// These are the functions that are not called.
  std::vector<Unchecked> left_out_;
  std::optional<Refusal> first_refusal_;
};

}  // namespace emifuzz::oracles::c
