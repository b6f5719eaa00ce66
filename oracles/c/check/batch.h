#pragma once

#include <cstddef>
#include <functional>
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

/// Keeps the calls for which `keep` holds.
void filter_calls(Piece& piece, const std::function<bool(const lang::Input&, const lang::CallRecord&)>& keep);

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
  /// The last build that failed.
  cc::Build failure;
};

/// The pieces of one round, and the file that they come from.
struct Suite {
  const ParsedProject& parsed;
  std::vector<Piece> pieces;
  /// The harness, built once for all sets of flags. It is empty if it is built by a compiler without weak
  /// symbols, which gets a harness of just the pieces that are in each build.
  std::string harness_object;

  /// Sets `harness_object`.
  cc::Build prepare_harness(const Workbench& bench);
};

/// Every piece must have its probes in it.
BatchRun run_on_reference(const Workbench& bench, const Suite& suite);

/// Of the `chosen` pieces only, which are in ascending order.
BatchRun run_on_target(const Workbench& bench, const Suite& suite, const std::vector<std::size_t>& chosen,
                       const Words& flags, bool wants_features);

}  // namespace emifuzz::oracles::c
