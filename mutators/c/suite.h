#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "mutators/c/analysis/effects.h"
#include "mutators/c/step.h"
#include "mutators/random.h"

/// A suite is a file without `main`. Its functions are tested one by one, each on many inputs.
namespace emifuzz::mutators::c {

/// A `Unit` is a function to call, with all that it needs.
struct Unit {
  /// The entry is external, is called by no other entry, prints nothing, and takes and returns integers.
  NodeId entry;
  std::vector<std::size_t> declarations;
  std::vector<NodeId> functions;
  /// These external variables are reset before each call. The numbers in them are results too.
  std::vector<SymbolId> state;
  /// These variables of the state have no initialiser, and get other values for each call.
  std::vector<SymbolId> refilled;
  std::vector<std::string> own_names;
  /// The unit has a static variable, which the harness cannot name. Each call then gets a process of its own.
  bool has_hidden_state = false;
};

/// An `Input` holds the arguments of a call, and then each field of each element of the refilled variables.
/// A wide integer takes several words, the lowest first. A floating-point number is the bits of a `double`.
using Input = std::vector<std::uint64_t>;

std::vector<Unit> find_units(const Program& program, const EffectAnalysis& effects);

struct UncalledFunction {
  NodeId function;
  std::string_view reason;
};

std::vector<UncalledFunction> find_uncalled(const Program& program, const EffectAnalysis& effects,
                                            const std::vector<Unit>& units);

/// A floating-point number in an input is a whole number of quarters, of at most this magnitude.
inline constexpr int kLargestFloatInput = 128;

/// Returns up to `count` distinct inputs: small, extreme, random, and near the unit's own constants. A unit
/// whose calls are dear gets fewer.
std::vector<Input> draw_inputs(const Program& program, const Unit& unit, std::size_t count, Random& random);

/// Returns a whole program that makes this call and prints its results. Steps on the unit apply to it
/// too.
std::string extract(const Program& program, const Unit& unit, const Input& input, bool has_extensions = true);

}  // namespace emifuzz::mutators::c
