#pragma once

#include <map>
#include <set>
#include <vector>

#include "mutators/c/program.h"

namespace emifuzz::mutators::c {

/// `Effects` holds all that a piece of code may touch. An array or a structure counts as one
/// variable.
struct Effects {
  std::set<SymbolId> reads;
  std::set<SymbolId> writes;
  /// An access through a pointer may touch any variable whose address is taken.
  bool reads_memory = false;
  bool writes_memory = false;
  /// The code does input or output, or leaves the program.
  bool is_observable = false;

  void merge(const Effects& other);
  [[nodiscard]] bool changes_something() const { return !writes.empty() || writes_memory || is_observable; }
};

/// `EffectAnalysis` finds side effects, and sums up those of calls over the call graph.
class EffectAnalysis {
 public:
  explicit EffectAnalysis(const Program& program);

  /// Returns the effects of a statement or an expression, or those of a function as its callers see them.
  [[nodiscard]] Effects of(NodeId id) const;
  /// Tells whether the order of the two may matter.
  [[nodiscard]] bool interfere(const Effects& first, const Effects& second) const;
  [[nodiscard]] bool is_address_taken(SymbolId symbol) const { return address_taken_.contains(symbol); }
  /// Tells whether a call of the function may lead to another before it returns.
  [[nodiscard]] bool is_recursive(SymbolId function) const { return recursive_.contains(function); }

  /// Returns the expressions whose operands interfere, though the language leaves their order open.
  [[nodiscard]] std::vector<Hazard> order_hazards() const;

 private:
  Effects walk(NodeId id, std::vector<Hazard>* hazards) const;
  Effects walk_address(NodeId id, std::vector<Hazard>* hazards) const;
  void add_access(NodeId lvalue, bool is_write, Effects& effects) const;
  [[nodiscard]] bool disturbs(const Effects& writer, const Effects& other) const;
  void find_taken_addresses();
  void summarise_functions();

  const Program& program_;
  std::set<SymbolId> address_taken_;
  std::set<SymbolId> recursive_;
  /// The key `kNone` stands for the target of any call through a pointer.
  std::map<SymbolId, Effects> summaries_;
};

}  // namespace emifuzz::mutators::c
