#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "oracles/c/check/judge.h"
#include "oracles/c/check/suite/batch.h"

namespace emifuzz::oracles::c {

/// Derives variants of the functions of a suite, from what their calls reached in the reference.
class FunctionMutator {
 public:
  /// The program must outlive it.
  FunctionMutator(const Setup& setup, const Program& program);

  [[nodiscard]] const lang::Analyses& analyses() const { return analyses_; }
  /// Returns the program with the probes that fill `CallRecord::covered`.
  [[nodiscard]] lang::Rewritten instrumented() const { return {program_, probes_.steps}; }

  /// Over all inputs little is dead. So a variant is made for one call, and then gets every call that avoids
  /// what it takes for dead. If `source` is a variant, it keeps its steps. The text is left to the caller.
  [[nodiscard]] std::optional<Piece> mutate(const Piece& source, mutators::Random& random) const {
    return mutate(source, setup_.mutators, random);
  }
  /// Mutates several times over, as a compiler undoes many a single step. Only the first draw may be a
  /// barrier, since code that is hardly optimised is seldom miscompiled.
  [[nodiscard]] std::optional<Piece> stack(const Piece& source, mutators::Random& random) const;
  /// Returns the variant that lacks every statement which none of the calls runs.
  [[nodiscard]] std::optional<Piece> prune(const Piece& source, mutators::Random& random) const;

 private:
  [[nodiscard]] std::optional<Piece> mutate(const Piece& source, Mutators choices,
                                            mutators::Random& random) const;
  [[nodiscard]] Profile profile_of(const lang::Unit& unit, std::uint64_t covered) const;

  const Setup& setup_;
  const Program& program_;
  std::vector<const lang::Mutator*> without_barriers_;
  lang::Analyses analyses_;
  lang::Probes probes_;
  std::map<NodeId, std::uint64_t> probe_bits_;
};

/// Returns those of the steps without which a program does not fail as `confirmation` says, and at least one.
std::vector<Step> steps_needed(const Executor& executor, const ParsedProject& source, std::vector<Step> steps,
                               const Confirmation& confirmation);

}  // namespace emifuzz::oracles::c
