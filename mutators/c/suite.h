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

/// A function to call, with all that it needs.
struct Unit {
  /// External, called by no other entry, silent, and with integers for parameters and result.
  NodeId entry;
  /// Indices into the program's.
  std::vector<std::size_t> declarations;
  std::vector<NodeId> functions;
  /// Its external variables. They are reset before each call; the integers among them are results too.
  std::vector<SymbolId> state;
  std::vector<std::string> own_names;
};

/// The arguments of one call.
using Input = std::vector<std::uint64_t>;

std::vector<Unit> find_units(const Program& program, const EffectAnalysis& effects);

/// An external function that no unit runs.
struct UncalledFunction {
  NodeId function;
  std::string_view reason;
};

std::vector<UncalledFunction> find_uncalled(const Program& program, const EffectAnalysis& effects,
                                            const std::vector<Unit>& units);

/// Up to `count` distinct inputs: small, extreme, random, and near the unit's own constants.
std::vector<Input> draw_inputs(const Program& program, const Unit& unit, std::size_t count, Random& random);

/// Whether a variable of a unit's state is compared and printed.
bool is_result(const Symbol& symbol);

/// A whole program that makes this one call and prints its results. Steps on the unit apply to it too.
std::string extract(const Program& program, const Unit& unit, const Input& input, bool has_extensions = true);

}  // namespace emifuzz::mutators::c
