#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "mutators/c/harness.h"
#include "oracles/c/workbench.h"

/// Builds and runs the pieces of a suite, all in one file.
namespace emifuzz::oracles::c {

/// A unit of a suite, or a variant of one, under names of its own.
struct Piece {
  const lang::Unit* unit = nullptr;
  std::vector<lang::Step> steps;
  std::string text;
  std::vector<lang::Input> inputs;
  /// For each input, from the reference.
  std::vector<lang::CallRecord> expected;
};

/// What became of one piece in one build.
struct PieceRun {
  /// Of the piece alone, if it spoilt the build.
  cc::BuildStatus status = cc::BuildStatus::built;
  /// Unset if the harness ended before the piece's turn; empty if it ended during it.
  std::optional<std::vector<lang::CallRecord>> records;
};

struct BatchRun {
  std::vector<PieceRun> pieces;
  std::vector<std::uint32_t> features;
  /// Those that are known to come from one piece, by its number.
  std::map<std::size_t, std::vector<std::uint32_t>> features_by_piece;
  /// Of the last build that failed.
  std::string message;
};

/// Every piece must have its probes in it.
BatchRun run_on_reference(const Workbench& bench, const lang::Program& program,
                          const std::vector<Piece>& pieces);

/// Once for all the sets of flags that follow.
cc::Build prepare_harness(const Workbench& bench, const lang::Program& program,
                          const std::vector<Piece>& pieces);
/// Of the `chosen` pieces only, which are in ascending order.
BatchRun run_on_target(const Workbench& bench, const std::vector<Piece>& pieces,
                       const std::vector<std::size_t>& chosen, const Words& flags, bool wants_features);

}  // namespace emifuzz::oracles::c
